"""The scenarios of every RPC. Importing a module registers its own."""

from benchmarks.calls.scenarios import accounts, lobby, matches, notices, players, tournaments
from benchmarks.calls.scenarios.registry import SCENARIOS, Call, Scenario

__all__ = [
    "SCENARIOS",
    "Call",
    "Scenario",
    "accounts",
    "lobby",
    "matches",
    "notices",
    "players",
    "tournaments",
]
