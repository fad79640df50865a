"""The bot turn task. It plays as an ordinary client that holds one seat's credential."""

import secrets
from random import Random
from typing import Final

import structlog
from prometheus_client import Counter, Histogram

from goldtower.v1 import accounts_pb2, matches_pb2
from goldtower_ai.bots import create_bot
from goldtower_ai.worker.thinking_time import compute_thinking_time
from goldtower_backend.lineup import BotLevel
from goldtower_backend.metrics import FAST_BUCKETS
from goldtower_backend.tasks import BotTask
from goldtower_sdk import Client, ServiceError, read_view

# Only counters and histograms: a gauge would keep the last value of a child that was killed.
TASKS: Final = Counter("goldtower_bot_tasks_total", "Bot tasks, by how they ended.", ["outcome"])
THINKING: Final = Histogram(
    "goldtower_bot_thinking_seconds",
    "Time to choose one move.",
    ["level"],
    buckets=(0.001, 0.005, 0.02, 0.1, 0.25, 0.5, 1, 2.5),
)
QUEUE_WAIT: Final = Histogram(
    "goldtower_bot_queue_wait_seconds",
    "From a task's sending to its start.",
    ["lane"],
    buckets=FAST_BUCKETS,
)
SEARCHES: Final = Counter("goldtower_bot_searches_total", "Decisions that `hard` searched.")
SHORTENED: Final = Counter(
    "goldtower_bot_hurried_searches_total", "Those on which it thought for less, being behind."
)
_STALE_REASONS: Final = ("STALE_DECISION", "MATCH_ABORTED", "MATCH_NOT_FOUND")

log = structlog.get_logger()


async def play_bot_turn(
    client: Client, turn: BotTask, think_seconds: float, wait_seconds: float
) -> None:
    client.session = accounts_pb2.Session(access_token=turn.credential)
    try:
        outcome = (
            "played"
            if await _play_while_to_act(client, turn, think_seconds, wait_seconds)
            else "stale"
        )
    except ServiceError as error:
        outcome = "stale" if error.reason in _STALE_REASONS else "failed"
        if outcome == "failed":
            log.warning("bot turn failed", match_id=turn.match_id, error=str(error))
    log.info("bot turn", match_id=turn.match_id, seat=turn.seat, outcome=outcome)
    TASKS.labels(outcome).inc()


async def _play_while_to_act(
    client: Client, turn: BotTask, think_seconds: float, wait_seconds: float
) -> bool:
    view = await client.view(turn.match_id)
    if view.decision.id != turn.decision_id:
        return False
    level = matches_pb2.BotLevel.Name(view.seats[turn.seat].bot).removeprefix("BOT_LEVEL_").lower()
    rng = Random(secrets.randbits(128))  # `SystemRandom` would be too slow for a search.
    while view.game.legal_moves:
        seconds = compute_thinking_time(
            think_seconds, wait_seconds, view.decision.time_left.ToMilliseconds() / 1000
        )
        if level == BotLevel.HARD and len(view.game.legal_moves) > 1:
            SEARCHES.inc()
            SHORTENED.inc(seconds < think_seconds)
        with THINKING.labels(level).time():
            move = view.guidance.move or create_bot(level, seconds)(read_view(view.game), rng)
        await client.play(view, move)
        view = await client.view(turn.match_id)
    return True
