"""Reads a match without subscribing to it, for the notifier and operators' commands."""

from goldtower_backend.lineup import Clock
from goldtower_backend.matches import MatchStore
from goldtower_game.matches.clocks import Clocks
from goldtower_game.matches.match import Match
from goldtower_game.matches.snapshots import read_snapshot
from goldtower_game.matches.steps import apply_step

_UNUSED = Clocks(Clock(0, 0), 0, 0, 0, 0, 0)  # Stored steps hold their own outcome on the clocks.


async def read_match(store: MatchStore, match_id: str) -> tuple[Match, int] | None:
    """Return the match, for reading only, and its service time; None if aborted or expired."""
    stored = await store.read(match_id)
    if stored is None or stored.aborted:
        return None
    match = read_snapshot(stored.snapshot or b"", stored.start, _UNUSED)
    for step in stored.steps:
        apply_step(match, step)
    return match, stored.now


async def read_turn_time_left(store: MatchStore, match_id: str, turn_id: str) -> int:
    """Return the turn's remaining milliseconds: 0 if it is over or its player has resigned."""
    if (read := await read_match(store, match_id)) is None:
        return 0
    match, now = read
    waits = match.turn_id == turn_id and match.bot_to_act is None
    return max(0, match.deadline - now) if waits else 0
