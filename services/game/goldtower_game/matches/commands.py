"""A seat's commands: play, resign and come back. Each retries after a compare-and-set conflict."""

from contextlib import suppress
from functools import lru_cache, partial
from typing import Final, NamedTuple

from goldtower_backend.lineup import Player
from goldtower_engine import GameError, IllegalMove, Unreadable, Verb, parse_move
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.tokens import BotSeat, Caller
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.matches.loaded_match import LoadedMatch
from goldtower_game.matches.match import Match
from goldtower_game.matches.steps import Answer
from goldtower_game.matches.viewers import Viewer, require_seat

MAX_CACHED_MOVES: Final = 1024
_parse_move: Final = lru_cache(MAX_CACHED_MOVES)(parse_move)


class PlayResult(NamedTuple):
    seq: int  # Of the step that holds the move.
    is_repeat: bool = False


async def play_move(loaded: LoadedMatch, caller: Caller, decision_id: str, text: str) -> PlayResult:
    if isinstance(caller, BotSeat) and caller.is_read_only:
        raise RequestError(
            Reason.PLAYERS_ONLY,
            MessageTemplate("hint_credential_scope", "a hint's credential is read-only"),
        )
    now = loaded.estimate_service_time()
    if now is not None and decision_id == loaded.match.decision_id:
        with suppress(
            RequestError, GameError
        ):  # A refusal needs a cursor that Redis has confirmed.
            if played := await _try_move(loaded, caller, text, now):
                return played
    while True:
        now = (await loaded.refresh()).now
        if decision_id != loaded.match.decision_id:
            return await _replay_answer(loaded, caller, decision_id, text)
        if played := await _try_move(loaded, caller, text, now):
            return played


async def resign_seat(loaded: LoadedMatch, player: Player) -> None:
    while True:
        now, seat = (await loaded.refresh()).now, require_seat(player, loaded.match)
        if seat in loaded.match.game.resigned:
            return
        if loaded.match.game.result:
            raise RequestError(
                Reason.MATCH_OVER, MessageTemplate("match_over", "the match is over")
            )
        if await loaded.commit(partial(Match.resign, seat=seat, now=now), now):
            return


async def come_back(loaded: LoadedMatch, player: Player) -> None:
    while True:
        now, seat = (await loaded.refresh()).now, require_seat(player, loaded.match)
        match = loaded.match
        if match.game.result or match.clock.in_days or not match.seats[seat].misses:
            return
        if await loaded.commit(partial(Match.come_back, seat=seat, now=now), now):
            return


def check_may_move(viewer: Viewer, match: Match) -> None:
    if not viewer.controls_seat(match):
        raise RequestError(
            Reason.RESIGNED,
            MessageTemplate("seat_resigned", "you have resigned, and a bot plays your seat"),
        )
    if viewer.seat != match.game.to_act:
        message = MessageTemplate(
            "not_your_turn", "it is p{seat}'s move, not yours", seat=match.game.to_act
        )
        raise RequestError(Reason.NOT_YOUR_TURN, message)


async def _try_move(loaded: LoadedMatch, caller: Caller, text: str, now: int) -> PlayResult | None:
    """Play at the current decision. Return None on a compare-and-set conflict."""
    viewer = Viewer.from_caller(caller, loaded.match)
    check_may_move(viewer, loaded.match)
    move = _parse_move(text)
    if move.verb is Verb.RESIGN:
        raise IllegalMove(
            MessageTemplate(
                "resign_is_not_a_move", "resigning is not played as a move: call Resign"
            )
        )
    answer = Answer(loaded.match.seq + 1, viewer, str(move))
    is_stored = await loaded.commit(lambda match: match.play(move, now), now, answer)
    if is_stored and loaded.disconnected and viewer.seat is not None:
        await loaded.mark_connected(viewer.seat)
    return PlayResult(answer.seq) if is_stored else None


async def _replay_answer(
    loaded: LoadedMatch, caller: Caller, decision_id: str, text: str
) -> PlayResult:
    """Handle a past decision: succeed only for the same move by the same seat (idempotency)."""
    viewer, answer = Viewer.from_caller(caller, loaded.match), await loaded.find_answer(decision_id)
    with suppress(Unreadable):
        if answer and (answer.viewer, answer.move) == (viewer, str(parse_move(text))):
            return PlayResult(answer.seq, is_repeat=True)
    # One refusal for all else, or a rival could probe for a secret throw.
    raise RequestError(
        Reason.STALE_DECISION,
        MessageTemplate(
            "decision_stale_for_move", "that decision is past, and this move was not played"
        ),
    )
