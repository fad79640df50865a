"""Format a room's settings and seats."""

from typing import Final

from goldtower.v1.accounts_pb2 import Player
from goldtower.v1.matches_pb2 import BotLevel
from goldtower.v1.rooms_pb2 import Room
from goldtower_cli.formatting.display_names import PlayerKind, format_table_names
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.clock import describe_clock
from goldtower_cli.terminal.rendering.player_names import format_player_names
from goldtower_sdk.pieces import read_rules

BOT_LEVEL_NAMES: Final = {
    number: name.removeprefix("BOT_LEVEL_").lower() for name, number in BotLevel.items() if number
}


def list_bot_levels(room: Room) -> list[str]:
    return [BOT_LEVEL_NAMES.get(level, "normal") for level in room.bots]


def list_room_players(room: Room) -> list[Player]:
    return [*room.members, *room.awaited, *room.invited, *room.declined]


def describe_room_settings(room: Room) -> list[str]:
    """Describe the room's fixed settings: rules, clock, hints, and whether it is rated."""
    settings = [
        guide.describe_house_rules(read_rules(room.rules)),
        describe_clock(room.clock),
        tr("room.hints") * room.hints_allowed,
        tr("room.rated") * room.rated,
    ]
    return [*filter(None, settings)]


def describe_seats(room: Room, player_id: str) -> list[str]:
    """Describe the seated players, then the reserved seats and the declined invitations."""
    names = format_player_names(list_room_players(room)) | {player_id: tr("you")}

    def format_with_rating(player: Player) -> str:
        if player.id not in room.ratings:
            return names[player.id]
        rating = room.ratings[player.id]
        value = f"{rating.value}{'?' * rating.provisional}"
        return tr("room.with_rating", name=names[player.id], rating=value)

    seated = [
        format_with_rating(each)
        + tr("room.host_mark") * (each.id == room.host_id)
        + tr("room.absent_mark") * (each.id in room.absent_ids and each.id != player_id)
        for each in room.members
    ]
    seated += format_table_names(
        (f"{level} bot", PlayerKind.BOT) for level in list_bot_levels(room)
    )
    lines = [tr("room.seated", taken=len(seated), seats=room.seats, names=join_list(seated))]
    groups = {"awaited": room.awaited, "room.invited": room.invited, "room.declined": room.declined}
    for key, players in groups.items():
        if others := [format_with_rating(each) for each in players if each.id != player_id]:
            lines.append(tr(key, names=join_list(others)))
    return lines
