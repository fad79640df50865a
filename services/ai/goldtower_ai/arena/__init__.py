"""Local bot-versus-bot contests, without a server."""

from goldtower_ai.arena.bot_loader import BotError, load_bot
from goldtower_ai.arena.games import Contest, Outcome
from goldtower_ai.arena.pool import count_usable_cores, play_games
from goldtower_ai.arena.record_directory import RecordDirectory
from goldtower_ai.arena.standings import Standing, compute_standings

__all__ = [
    "BotError",
    "Contest",
    "Outcome",
    "RecordDirectory",
    "Standing",
    "compute_standings",
    "count_usable_cores",
    "load_bot",
    "play_games",
]
