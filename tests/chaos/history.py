"""The client-side history of a run. Steps and views are stored as digests, to save memory."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from goldtower.v1 import matches_pb2 as pb
from goldtower_web.plain import plain


class ObservedStep(NamedTuple):
    seq: int
    late_seat: int | None  # The seat that timed out, if a timeout caused the step.
    events: bytes


class ObservedView(NamedTuple):
    seq: int
    game: bytes
    has_seed: bool


def _compute_digest(data):
    return hashlib.blake2b(data, digest_size=8).digest()


@dataclass
class Observation:
    """Everything that one viewer sent and received in one match."""

    has_previews = False

    match_id: str
    player_id: str | None  # None for a spectator.
    steps: list = field(default_factory=list)
    views: list = field(default_factory=list)
    moves: list = field(default_factory=list)  # The acknowledged ones: (seq, text)
    resigned: bool = False
    resets: int = 0
    failure: str = ""  # The error on which the client gave up. It then saw only part of the match.
    seed_hash: str | None = None
    notices: list | None = None  # The ids of turn notices, in a correspondence match.
    pushes: int | None = None  # The number of turn pushes, if subscribed.

    @contextmanager
    def record_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # A cancellation too: another player's task has failed.
            self.failure = f"{getattr(error, 'reason', type(error).__name__)}: {error}"
            raise

    def digest(self, messages):
        return _compute_digest(
            b"|".join(each.SerializeToString(deterministic=True) for each in messages)
        )

    def record_update(self, update):
        self.resets += update.HasField("reset")
        if update.HasField("step"):
            step = update.step
            late_seat = step.seat if step.cause in (pb.CAUSE_TIME_OUT, pb.CAUSE_ABSENCE) else None
            self.steps.append(ObservedStep(step.seq, late_seat, self.digest(step.events)))
        if update.HasField("view"):
            self.record_view(update.view)

    def record_view(self, view):
        self.views.append(ObservedView(view.seq, self.digest([view.game]), bool(view.seed)))
        self.seed_hash = self.seed_hash or view.seed_hash


class TabObservation(Observation):
    """An observation made through the web gateway, which sends JSON."""

    has_previews = True

    def digest(self, messages):
        as_received = json.loads(json.dumps(plain(messages)))  # Its keys are then all text.
        return _compute_digest(json.dumps(as_received, sort_keys=True).encode())

    def record_update(self, update):
        self.resets += update["reset"] is not None
        if step := update["step"]:
            late_seat = step["seat"] if step["cause"] in ("time-out", "absence") else None
            self.steps.append(ObservedStep(step["seq"], late_seat, self.digest(step["events"])))
        if view := update["view"]:
            self.views.append(
                ObservedView(view["seq"], self.digest([view["game"]]), bool(view["seed"]))
            )
            self.seed_hash = self.seed_hash or view["seed_hash"]


@dataclass
class History:
    observations: list = field(default_factory=list)
    # A player was given a second match, and then found the first at this step: (id, first, seq)
    overlaps: list = field(default_factory=list)
    unexpected_errors: list = field(default_factory=list)  # Clients should get none.
    tournaments: dict = field(default_factory=dict)  # By id, every message that its streams sent.

    def add_observation(self, match_id, player_id, kind=Observation):
        self.observations.append(kind(match_id, player_id))
        return self.observations[-1]

    @property
    def match_ids(self):
        return {observation.match_id for observation in self.observations}
