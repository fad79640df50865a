"""Sending a move, and resending it if the server has lost it."""

from contextlib import suppress

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_engine import Move
from goldtower_sdk.errors import ServiceError
from goldtower_sdk.link import Link


def build_play_request(view: pb.View, move: game_pb2.LegalMove | Move | str) -> pb.PlayRequest:
    text = move.text if isinstance(move, game_pb2.LegalMove) else str(move)
    return pb.PlayRequest(match_id=view.match_id, decision_id=view.decision.id, text=text)


async def send_move(link: Link, request: pb.PlayRequest) -> int:
    response = await link.call(link.matches.Play, request)
    link.last_moves[request.match_id] = request
    return response.seq


async def resend_lost_move(link: Link, match_id: str, update: pb.WatchResponse) -> None:
    """Resend a match's last acknowledged move if a heartbeat still names its decision.

    Redis can lose a step before any stream has sent it, in which case no `reset` arrives. If the
    heartbeat merely predates the move, the resend is harmless because `Play` is idempotent.
    """
    if update.HasField("reset"):
        link.last_moves.pop(match_id, None)  # The reset's view prompts for the move again.
    elif (
        last := link.last_moves.get(match_id)
    ) and update.heartbeat.decision.id == last.decision_id:
        with suppress(ServiceError):
            await link.call(link.matches.Play, last)
