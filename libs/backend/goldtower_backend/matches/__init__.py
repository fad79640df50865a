"""Live matches in Redis: each has a log of steps, a recent snapshot, a due time and a channel."""

from goldtower_backend.matches.cursors import generate_cursor, parse_seq
from goldtower_backend.matches.keys import SHARD_COUNT
from goldtower_backend.matches.schedule import DueMatch, Schedule
from goldtower_backend.matches.steps import StoredStep
from goldtower_backend.matches.store import Commit, MatchStore, StoredMatch

__all__ = [
    "SHARD_COUNT",
    "Commit",
    "DueMatch",
    "MatchStore",
    "Schedule",
    "StoredMatch",
    "StoredStep",
    "generate_cursor",
    "parse_seq",
]
