"""Writing a change to a match as a step of its log, and applying such a step to a match."""

import time
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Final, NamedTuple

import orjson

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.formats import decode_versioned_json
from goldtower_backend.lineup import BotLevel
from goldtower_backend.matches import Commit, StoredStep
from goldtower_backend.settings import to_milliseconds
from goldtower_encoding.wire import (
    Encoded,
    encode_bytes_field,
    encode_varint_field,
    map_field_numbers,
)
from goldtower_engine.events import Event
from goldtower_game.matches.match import Cause, Change, Match
from goldtower_game.matches.snapshots import FORMAT, write_snapshot
from goldtower_game.matches.viewers import Viewer
from goldtower_sdk.enums import EnumCodec
from goldtower_sdk.events import write_event

CAUSE: Final = EnumCodec(Cause, pb.Cause.Value, "CAUSE")
STEPS_PER_SNAPSHOT: Final = 16
MAX_CACHED_EVENTS: Final = 4096  # Rolls, walks and payments repeat across matches.
_STEP: Final = map_field_numbers(pb.Step.DESCRIPTOR)


class _State(NamedTuple):
    """A match and the step's seat after a step, stored as a JSON array.

    Clocks are stored, not worked out again, because replicas' settings can differ.
    """

    format: int
    ends_decision: int
    deadline: int
    ended_at: int
    seat: int
    bot: BotLevel | None
    reserve: int
    has_moved: int
    misses: int
    away_since: int | None


class Answer(NamedTuple):
    """The move at a decision. Format 1 stores it apart from the log, as the text of `str`."""

    seq: int
    viewer: Viewer
    move: str

    def __str__(self) -> str:
        seq, (seat, is_bot), move = self
        return f"{seq} {'bot' if is_bot else 'player'} p{seat} {move}"

    @staticmethod
    def parse(text: str) -> Answer:
        seq, who, seat, move = text.split(" ", 3)
        return Answer(int(seq), Viewer(int(seat[1:]), who == "bot"), move)


def write_commit(after: str, match: Match, change: Change, now: int) -> Commit:
    """Return the `Commit` for `change`, which took the match from cursor `after` to `match`."""
    if ends := bool(match.game.result):
        match.ended_at = to_milliseconds(time.time())
    # A snapshot of format 1 names no cursor, so it is valid only until the next step.
    has_snapshot = ends or match.is_format_1 or match.seq % STEPS_PER_SNAPSHOT == 1
    snapshot = write_snapshot(match) if has_snapshot else None
    # Over days, being due is the durable event from which a sweeper posts the turn's notice.
    due = now if match.clock.in_days else match.compute_due_time(now)
    return Commit(after, write_step(match, change), due, ends, snapshot)


def write_step(match: Match, change: Change) -> StoredStep:
    """Encode `change` as a step, with each viewer's events encoded now, not filtered later."""
    header = (
        encode_varint_field(_STEP["seq"], match.seq)
        + encode_varint_field(_STEP["cause"], CAUSE.write(change.cause))
        + encode_varint_field(_STEP["seat"], change.seat)
    )
    public, private = [event.redact_for(None) for event in change.events], {}
    if public != change.events:
        for seat in range(len(match.seats)):
            if (seen := [event.redact_for(seat) for event in change.events]) != public:
                private[seat] = _encode_step(header, seen)
    state = _write_state(match, change.seat or 0)
    return StoredStep(match.cursor, change.record, state, _encode_step(header, public), private)


def _encode_step(header: Encoded, events: list[Event]) -> Encoded:
    return header + b"".join(map(_encode_event_field, events))


@lru_cache(MAX_CACHED_EVENTS)
def _encode_event_field(event: Event) -> Encoded:
    return encode_bytes_field(_STEP["events"], write_event(event).SerializeToString())


def apply_step(match: Match, step: StoredStep, source: Match | None = None) -> None:
    """Apply the step that follows the match's cursor. On an error, `match` is unchanged.

    `source` is the copy that this replica wrote `step` from, which saves playing the move again.
    """
    previous_seat = match.game.to_act
    with decode_versioned_json(step.state, FORMAT, format_key=0) as stored:
        state = _State(*stored)
        seat, bot = match.seats[state.seat], state.bot and BotLevel(state.bot)
        if source:
            match.game, match.chance.drawn = source.game.copy(), source.chance.drawn
        elif step.record:  # Its dice follow from the seed.
            match.game.play(_extract_move(step), match.chance)
    seat.bot, seat.reserve, seat.has_moved = bot, state.reserve, bool(state.has_moved)
    seat.misses, seat.away_since = state.misses, state.away_since
    match.seq, match.cursor = match.seq + 1, step.cursor
    match.deadline, match.ended_at = state.deadline, state.ended_at
    match.is_format_1 = False
    if match.game.to_act != previous_seat:
        match.turn_id = step.cursor
    if state.ends_decision:
        match.decision_id = "" if state.ended_at else step.cursor


def find_answer(steps: Sequence[StoredStep], decision_id: str) -> Answer | None:
    """Return the move that answered `decision_id`. `steps` start at that decision's step."""
    if steps and steps[0].cursor == decision_id:
        for step in takewhile(lambda each: each.state, steps[1:]):
            if (state := _State(*orjson.loads(step.state))).ends_decision:
                public, move = pb.Step.FromString(step.public), _extract_move(step)
                answer = Answer(public.seq, Viewer(state.seat, is_bot=bool(state.bot)), move)
                return answer if public.cause == pb.CAUSE_MOVE else None
    return None


def _extract_move(step: StoredStep) -> str:
    return step.record.partition("=")[0].strip()


def _write_state(match: Match, index: int) -> bytes:
    seat, ends_decision = match.seats[index], match.decision_id in ("", match.cursor)
    match_fields = FORMAT, int(ends_decision), match.deadline, match.ended_at
    seat_fields = index, seat.bot, seat.reserve, int(seat.has_moved), seat.misses, seat.away_since
    return orjson.dumps(match_fields + seat_fields)


def list_dropped_seats(log: Sequence[StoredStep]) -> list[int]:
    """Return the seats that were resigned for their players' absence."""
    steps = (pb.Step.FromString(each.public) for each in log if each.record.startswith("resign"))
    return [step.seat for step in steps if step.cause == pb.CAUSE_ABSENCE]
