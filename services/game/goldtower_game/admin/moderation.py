"""Moderation actions, each logged with its reason. They use the stores directly, not gRPC."""

from contextlib import suppress
from dataclasses import replace
from typing import Final

from goldtower_backend.access import AccessStore, RemovalStore
from goldtower_backend.lineup import Lineup, is_id
from goldtower_backend.lobby import LobbyStore
from goldtower_backend.matches import MatchStore
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import to_milliseconds
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.accounts.codes import normalize_code
from goldtower_game.accounts.names import normalize_name
from goldtower_game.accounts.sessions import revoke_older_tokens
from goldtower_game.accounts.tokens import REFRESH_SECONDS
from goldtower_game.admin.listings import PlayerRow, find_matches, find_players
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.lobby.room import ROOM_CODEC
from goldtower_game.matches.one_off_reads import read_match
from goldtower_game.matches.snapshots import write_snapshot
from goldtower_game.sql import moderation, players
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from goldtower_game.sql.name_keys import compute_name_key

MAX_NAME_MATCHES: Final = 500


async def set_banned(
    store: Store,
    database: Database,
    name_or_id: str,
    banned: bool,
    only_id: bool,
    reason: str = "",
    guest_name: str = "",
) -> str:
    """Ban or unban the account with that name, or any player with that id."""
    by_id = await database.read(players.get_by_id, name_or_id)
    by_name = (
        None if only_id else await database.read(players.get_by_name, compute_name_key(name_or_id))
    )
    if by_id and by_name and by_id != by_name:
        message = MessageTemplate(
            "id_or_name_ambiguous",
            "that is one player's id, and the name of {id}: give --id and an id",
            id=by_name.id,
        )
        raise RequestError(Reason.BAD_REQUEST, message)
    stored = by_id or by_name
    if stored is None and not is_id(name_or_id):
        raise RequestError(
            Reason.PLAYER_NOT_FOUND,
            MessageTemplate(
                "ban_target_not_found",
                "no account is named {value}, and it is not a player id",
                value=quote_text(name_or_id),
            ),
        )
    if not banned and not (stored and stored.banned and stored.name):
        raise RequestError(
            Reason.PLAYER_NOT_FOUND,
            MessageTemplate(
                "account_not_banned",
                "{value} is not a banned account",
                value=quote_text(name_or_id),
            ),
        )
    stored = await database.write(players.set_banned, stored.id if stored else name_or_id, banned)
    removals = RemovalStore(store)
    if not banned:
        await removals.close(stored.id)
    await revoke_older_tokens(AccessStore(store), removals, stored)
    action, name = "ban" if banned else "unban", stored.name or guest_name
    await database.write(moderation.add_action, action, stored.id, name, reason)
    return f"{name or 'The guest'} ({stored.id})"


async def abort_match(store: Store, match_id: str) -> None:
    matches = MatchStore(store)
    if await matches.abort(
        match_id, "", MessageTemplate("abort_by_operator", "an operator stopped it")
    ):
        return
    if await matches.read(match_id):
        raise RequestError(
            Reason.MATCH_OVER,
            MessageTemplate("match_already_ended", "that match has already ended"),
        )
    raise RequestError(
        Reason.MATCH_NOT_FOUND,
        MessageTemplate(
            "live_match_not_found", "no live match has the id {value}", value=quote_text(match_id)
        ),
    )


async def abort_by_id_or_code(
    store: Store, database: Database, id_or_code: str, reason: str = ""
) -> bool:
    """Abort a match by id or room code. Return False if SQL is down and it was not logged."""
    match_id = id_or_code.strip().lower()
    if stored := (await LobbyStore(store).begin(code=normalize_code(id_or_code))).room.contents:
        match_id = ROOM_CODEC.decode(stored).match_id
        if not match_id:
            raise RequestError(
                Reason.MATCH_NOT_FOUND,
                MessageTemplate(
                    "room_has_no_match",
                    "room {value} has no match in progress",
                    value=quote_text(id_or_code),
                ),
            )
    await abort_match(store, match_id)
    with suppress(DatabaseUnavailableError):
        await database.write(moderation.add_action, "abort", match_id, "", reason)
        return True
    return False


async def resolve_player(
    store: Store, database: Database, name_or_id: str, only_id: bool = False
) -> PlayerRow:
    """Return the only account or guest whose id or exact name is `name_or_id`."""
    found = await find_players(store, database, name_or_id, MAX_NAME_MATCHES)
    by_name = await database.read(players.get_by_name, compute_name_key(name_or_id))
    if by_name and all(each.id != by_name.id for each in found):
        found += await find_players(store, database, by_name.id)
    key = compute_name_key(name_or_id)
    exact = [
        e for e in found if e.id == name_or_id or (not only_id and compute_name_key(e.name) == key)
    ]
    if not exact:
        raise RequestError(
            Reason.PLAYER_NOT_FOUND,
            MessageTemplate(
                "player_not_found",
                "no player has the name or id {value}",
                value=quote_text(name_or_id),
            ),
        )
    if len(exact) > 1:
        ids = ", ".join(each.id for each in exact[:10])
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "player_name_ambiguous", "several have that name: give one of {ids}", ids=ids
            ),
        )
    return exact[0]


async def rename_player(
    store: Store, database: Database, player: PlayerRow, raw_name: str = "", reason: str = ""
) -> str:
    """Replace a name everywhere, by default with a plain one. Returns the new name."""
    name = normalize_name(raw_name) or f"Player {player.id[:6]}"
    if not await database.write(players.rename, player.id, name):
        raise RequestError(Reason.NAME_TAKEN, MessageTemplate("name_taken", "that name is taken"))
    detail = f"{player.name} -> {name}"
    await database.write(moderation.add_action, "rename", player.id, detail, reason)
    await AccessStore(store).rename(player.id, name, to_milliseconds(REFRESH_SECONDS))
    await LobbyStore(store).mark_rooms_due(player.id)
    for lineup in await find_matches(store, player.id):
        await _rename_in_match(MatchStore(store), lineup, player.id, name)
    return name


async def close_report(database: Database, report_id: int, reason: str = "") -> None:
    if not await database.write(moderation.close_report, report_id, reason):
        raise RequestError(
            Reason.BAD_REQUEST,
            MessageTemplate(
                "open_report_not_found", "no open report has the number {value}", value=report_id
            ),
        )


async def _rename_in_match(matches: MatchStore, lineup: Lineup, player_id: str, name: str) -> None:
    renamed = [replace(p, name=name) if p.id == player_id else p for p in lineup.players]
    stored_lineup = replace(lineup, players=tuple(renamed)).to_json()
    while read := await read_match(matches, lineup.match_id):
        match, _ = read
        for seat in match.seats:
            if seat.player and seat.player.id == player_id:
                seat.name, seat.player = name, replace(seat.player, name=name)
        if await matches.replace(match.id, match.cursor, write_snapshot(match), stored_lineup):
            return
