"""The hint task. Its credential can read one seat's view, but cannot play."""

import secrets
from random import Random
from typing import Final

import structlog
from prometheus_client import Counter

from goldtower.v1 import accounts_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_ai.search import Budget, search_moves
from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.tasks import BotTask, HintStore
from goldtower_sdk import Client, ServiceError, read_view

MAX_HINT_MOVES: Final = 3
HINTS: Final = Counter("goldtower_hint_tasks_total", "Hint tasks, by how they ended.", ["outcome"])

log = structlog.get_logger()


async def compute_hint(client: Client, store: HintStore, task: BotTask, seconds: float) -> None:
    client.session = accounts_pb2.Session(access_token=task.credential)
    try:
        view = await client.view(task.match_id, previews=True)
        is_open = view.decision.id == task.decision_id
        answer = _build_hint_response(view, seconds).SerializeToString() if is_open else b""
        await store.put(task.decision_id, answer)
        outcome = "given" if is_open else "stale"
    except (ServiceError, RedisUnavailableError) as error:
        outcome = "failed"
        log.warning("hint failed", match_id=task.match_id, error=str(error))
    log.info("hint", match_id=task.match_id, seat=task.seat, outcome=outcome)
    HINTS.labels(outcome).inc()


def _build_hint_response(view: pb.View, seconds: float) -> pb.GetHintResponse:
    rng = Random(secrets.randbits(128))
    best = search_moves(read_view(view.game), rng, Budget(seconds), keep=MAX_HINT_MOVES)
    legal = {move.text: move for move in view.game.legal_moves}
    any_level = any(each.is_tied for each in best[1:])
    return pb.GetHintResponse(
        hints=[
            pb.Hint(
                move=legal[str(each.move)], chance=each.chance, level=any_level and each.is_tied
            )
            for each in best
        ]
    )
