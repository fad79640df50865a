"""Display names for the API's players, seats and match modes."""

from collections.abc import Iterable, Sequence
from typing import Final

from goldtower.v1 import accounts_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.players_pb2 import SeatSummary
from goldtower.v1.tournaments_pb2 import Standing
from goldtower_cli.formatting.display_names import PlayerKind, format_name, format_table_names
from goldtower_cli.runtime.localization import tr

_KINDS: Final = {accounts_pb2.SeatKind.Value(f"SEAT_KIND_{kind.name}"): kind for kind in PlayerKind}


def get_player_kind(player: accounts_pb2.Player) -> PlayerKind:
    return (
        PlayerKind.GUEST
        if player.guest
        else PlayerKind.BOT_ACCOUNT
        if player.bot
        else PlayerKind.ACCOUNT
    )


def format_player_name(player: accounts_pb2.Player) -> str:
    return format_name(player.name, get_player_kind(player))


def format_player_names(players: Iterable[accounts_pb2.Player]) -> dict[str, str]:
    """Return the display names of the players of one room or list, by player id."""
    unique = {each.id: (each.name, get_player_kind(each)) for each in players}
    return dict(zip(unique, format_table_names(unique.values()), strict=True))


def format_seat_names(seats: Iterable[pb.Seat | SeatSummary]) -> list[str]:
    return format_table_names(
        (seat.name, _KINDS.get(seat.kind, PlayerKind.ACCOUNT)) for seat in seats
    )


def format_entrant_names(standings: Sequence[Standing]) -> list[str]:
    """Return the entrants' display names. Duplicates are numbered by id, since places change."""
    order = sorted(range(len(standings)), key=lambda index: standings[index].player.id)
    entrants = (standings[index] for index in order)
    names = format_table_names(
        (entrant.player.name, _KINDS.get(entrant.kind, PlayerKind.ACCOUNT)) for entrant in entrants
    )
    return [name for _, name in sorted(zip(order, names, strict=True))]


def format_mode_name(mode: pb.Mode.ValueType, rated: bool) -> str:
    if rated and mode == pb.MODE_ROOM:
        return tr("rated_room")
    if not mode or mode not in pb.Mode.values():
        return tr("other_mode")
    identifier = pb.Mode.Name(mode).removeprefix("MODE_").lower()
    return tr("term", typed=identifier, name=tr(f"mode.{identifier}"))
