"""The preconditions of the lobby's commands. Each raises an error that names the cause."""

from goldtower_backend.lineup import MAX_LIVE_MATCHES, BotLevel, Player, is_id
from goldtower_backend.lobby import LobbyState
from goldtower_backend.lobby.state import MAX_DAY_SEATS
from goldtower_engine import HouseRules
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.accounts import check_is_account
from goldtower_game.contract.errors import Reason, RequestError, build_limit_error
from goldtower_game.lobby.room import HELD, Room, RoomOptions, Status


def check_free(lobby: LobbyState, player: Player, beside_bots: bool = False) -> None:
    if lobby.is_free(player, beside_bots):
        return
    if player.is_bot:
        text = MessageTemplate(
            "live_match_limit", "live matches are limited to {maximum} for each bot account"
        )
        raise build_limit_error("live_matches", text.fill(maximum=MAX_LIVE_MATCHES))
    text = MessageTemplate("already_in_match", "you are already in a match: finish it or resign")
    match_id = lobby.players[player.id].live_match_ids[0]
    raise RequestError(Reason.ALREADY_IN_MATCH, text, match_id=match_id)


def check_options(options: RoomOptions) -> None:
    options.rules.compute_starting_cash(options.seats)  # Rejects a table that cannot be dealt.
    if options.rated and (options.hints or options.rules != HouseRules()):
        text = MessageTemplate(
            "rated_room_options", "a rated room has the standard rules, and no hints"
        )
        raise RequestError(Reason.BAD_REQUEST, text)


def check_may_join(room: Room, lobby: LobbyState, player: Player, asks_first: bool) -> None:
    if not room.clock.in_days:
        check_free(lobby, player, asks_first)
    _check_not_playing(room)
    _check_not_removed(room, player)
    status = room.get_status(player.id)
    if status is Status.SEATED:
        return
    if status is Status.UNINVITED and not room.listed:
        text = MessageTemplate("invitation_ended", "your invitation was withdrawn, or has expired")
        raise RequestError(Reason.INVITATION_ENDED, text)
    if room.clock.in_days or room.rated:
        check_is_account(player)
    check_suits_bot_account(room, player, is_invited=status in HELD)
    _check_free_seats(room, 0 if status in HELD else 1)
    if room.clock.in_days and not lobby.has_day_capacity(player.id):
        text = MessageTemplate(
            "day_match_limit",
            "matches and rooms over days are limited to {maximum} for each player",
        )
        raise build_limit_error("day_matches", text.fill(maximum=MAX_DAY_SEATS))


def check_may_invite(room: Room, host: Player, player: Player) -> None:
    if player.id == host.id:
        text = MessageTemplate("invite_self", "you cannot invite yourself")
        raise RequestError(Reason.BAD_REQUEST, text)
    check_suits_bot_account(room, player, is_invited=True)
    _check_free_seats(room, 0 if room.get_status(player.id) in (*HELD, Status.SEATED) else 1)


def check_may_remove(room: Room, host: Player, player_id: str) -> None:
    check_host(room, host)
    if player_id == host.id:
        text = MessageTemplate("remove_self", "you cannot remove yourself: leave the room")
        raise RequestError(Reason.BAD_REQUEST, text)
    if not is_id(player_id):
        text = MessageTemplate("block_target_invalid", "that is not another player")
        raise RequestError(Reason.BAD_REQUEST, text)


def check_bots(room: Room, bots: list[BotLevel]) -> None:
    if bots and room.rated:
        text = MessageTemplate("rated_room_bots", "a rated room has no bots")
        raise RequestError(Reason.BAD_REQUEST, text)
    _check_free_seats(room, len(bots) - len(room.bots))


def check_table(room: Room, named: list[str], connected: list[str], absent: list[str]) -> None:
    """Reject a start that would seat or leave out anyone without the host's knowledge."""
    if named and not {*connected} - {*absent} <= {*named} <= {*connected}:
        text = MessageTemplate("room_changed", "the players in the room have changed: look again")
        raise RequestError(Reason.ROOM_CHANGED, text)
    unanswered = room.list_players(*HELD) + [
        each.player
        for each in room.list_participants(Status.SEATED)
        if each.absent_until and each.player.id not in connected
    ]
    if len({*named} or connected) + len(room.bots) < 2:
        text = MessageTemplate("room_too_few_players", "wait for a friend, or add a bot")
        raise RequestError(Reason.TOO_FEW_PLAYERS, text)
    if unanswered and not named:
        text = MessageTemplate(
            "seat_held", "{name} has not answered: wait, or free that seat before you start"
        )
        raise RequestError(Reason.SEAT_HELD, text.fill(name=unanswered[0].name))


def check_suits_bot_account(room: Room, player: Player, is_invited: bool) -> None:
    if player.is_bot and room.rated:
        text = MessageTemplate(
            "rated_room_people_only", "a rated room is for people, not bot accounts"
        )
        raise RequestError(Reason.PEOPLE_ONLY, text)
    if player.is_bot and room.listed and not is_invited:
        text = MessageTemplate(
            "bot_needs_invitation", "a bot account needs an invitation to a listed room"
        )
        raise RequestError(Reason.PEOPLE_ONLY, text)


def check_member(room: Room, player: Player) -> None:
    _check_not_removed(room, player)
    if not room.has_member(player.id):
        text = MessageTemplate("not_in_room", "you are not in this room")
        raise RequestError(Reason.NOT_IN_ROOM, text)


def check_host(room: Room, player: Player) -> None:
    _check_not_playing(room)
    check_member(room, player)
    if player.id != room.host_id:
        text = MessageTemplate("host_only", "only the room's host can do that")
        raise RequestError(Reason.HOST_ONLY, text)


def build_offer_missed_error() -> RequestError:
    text = MessageTemplate("offer_expired", "that table is no longer on offer")
    return RequestError(Reason.OFFER_MISSED, text)


def build_not_found_error(is_closed: bool) -> RequestError:
    if is_closed:
        text = MessageTemplate("room_closed", "that room has closed")
        return RequestError(Reason.ROOM_NOT_FOUND, text, closed="true")
    text = MessageTemplate("room_not_found", "no room has that code")
    return RequestError(Reason.ROOM_NOT_FOUND, text)


def _check_not_removed(room: Room, player: Player) -> None:
    if room.get_status(player.id) is Status.REMOVED:
        text = MessageTemplate("removed_from_room", "the host has removed you from this room")
        raise RequestError(Reason.REMOVED_FROM_ROOM, text)


def _check_not_playing(room: Room) -> None:
    if room.match_id:
        text = MessageTemplate("room_playing", "the room's match is under way")
        raise RequestError(Reason.ROOM_PLAYING, text, match_id=room.match_id)


def _check_free_seats(room: Room, count: int) -> None:
    if count > room.free_seats:
        text = MessageTemplate("room_full", "the room has only {seats} seats", seats=room.seats)
        raise RequestError(Reason.ROOM_FULL, text)
