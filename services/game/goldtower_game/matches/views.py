"""Renders a match as the proto's `View`. Only views and steps are ever sent to clients."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_encoding.views import ViewEncoder
from goldtower_encoding.wire import (
    Encoded,
    encode_bytes_field,
    encode_duration_field,
    encode_nonzero_field,
    encode_varint_field,
    map_field_numbers,
)
from goldtower_game.contract.messages import (
    BOT_LEVEL,
    MODE,
    SEAT_KIND,
    encode_clock,
    encode_player,
)
from goldtower_game.matches.guide import get_guidance
from goldtower_game.matches.match import Match, Seat
from goldtower_game.matches.viewers import Viewer

CLOCK_PRECISION_MS: Final = 50  # A view's clocks may have been read this long ago.
MAX_CACHED_VIEWS: Final = 512

_VIEW: Final = map_field_numbers(pb.View.DESCRIPTOR)
_SEAT: Final = map_field_numbers(pb.Seat.DESCRIPTOR)
_DECISION: Final = map_field_numbers(pb.Decision.DESCRIPTOR)


class ViewRenderer:
    """Renders one match's views. A view's `game` is cached for each step and viewer."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._encoder = ViewEncoder()
        self._header, self._header_for, self._header_time = b"", (0, ""), 0
        self._constant = pb.View(
            match_id=match.id,
            mode=MODE.write(match.mode),
            seed_hash=match.chance.seed_hash,
            rated=match.is_rated,
            hints_allowed=match.hints,
            clock=encode_clock(match.clock),
            tournament_id=match.tournament if match.listed else "",
        ).SerializeToString()
        self._join_fields = pb.View(
            room_code=match.room, tournament_id=match.tournament
        ).SerializeToString()
        self._identities = [_encode_identity(seat) for seat in match.seats]

    def render(
        self,
        viewer: Viewer,
        now: int,
        deleted: Collection[int],
        disconnected: str = "",
        with_previews: bool = False,
    ) -> Encoded:
        """Return the encoded `View`, with the `deleted` seats anonymized."""
        seq = self._match.seq
        is_stale = now - self._header_time > CLOCK_PRECISION_MS
        if deleted or is_stale or (seq, disconnected) != self._header_for:
            self._header = self._render_header(now, deleted, disconnected)
            self._header_for, self._header_time = (seq, disconnected), now
        # These fields would let any spectator join the room or the tournament.
        join_fields = b"" if viewer.seat is None and self._match.is_public else self._join_fields
        return (
            self._constant
            + join_fields
            + self._header
            + self._render_game(seq, viewer, with_previews)
        )

    def _render_header(self, now: int, deleted: Collection[int], disconnected: str) -> Encoded:
        """Encode the fields that all viewers share: the seats and their clocks."""
        match = self._match
        parts = [
            encode_varint_field(_VIEW["seq"], match.seq),
            encode_bytes_field(_VIEW["cursor"], match.cursor.encode()),
            encode_decision_field(_VIEW["decision"], match, now),
        ]
        if is_over := match.game.result is not None:
            parts.append(encode_bytes_field(_VIEW["seed"], match.chance.seed.hex().encode()))
        identities = self._identities
        if deleted:
            identities = [_encode_identity(seat) for seat in match.list_visible_seats(deleted)]
        for index, seat in enumerate(match.seats):
            fields = identities[index] + _encode_control(seat)
            if seat.misses and match.clock.in_days:
                fields += encode_varint_field(_SEAT["missed_turn"], 1)
            if seat.away_since is not None:
                kept_for = seat.away_since + match.clocks.away_limit - now
                fields += encode_duration_field(_SEAT["seat_kept_for"], kept_for)
            if disconnected and not seat.bot and not is_over and str(index) in disconnected:
                fields += encode_varint_field(_SEAT["disconnected"], 1)
            if not seat.bot and not match.is_alone(index):
                fields += encode_duration_field(_SEAT["reserve"], match.get_reserve(index, now))
            parts.append(encode_bytes_field(_VIEW["seats"], fields))
        return b"".join(parts)

    @lru_cache(MAX_CACHED_VIEWS)  # noqa: B019  One cache for all matches, so an idle one holds none.
    def _render_game(self, seq: int, viewer: Viewer, with_previews: bool) -> Encoded:
        view = self._match.game.view(viewer.seat)
        if view.legal and not viewer.controls_seat(self._match):
            view = view._replace(legal=())
        game = encode_bytes_field(_VIEW["game"], self._encoder.encode(view, with_previews))
        guidance = get_guidance(self._match) if view.legal else None
        return game + pb.View(guidance=guidance).SerializeToString() if guidance else game


def encode_decision_field(field: int, match: Match, now: int) -> Encoded:
    """Encode the `Decision` that the match waits for. It leaves `field` unset once it is over."""
    if (seat := match.game.to_act) is None:
        return b""
    fields = encode_bytes_field(_DECISION["id"], match.decision_id.encode())
    fields += encode_nonzero_field(_DECISION["seat"], seat)
    if not match.is_alone(seat):
        fields += encode_duration_field(_DECISION["time_left"], match.deadline - now)
        fields += encode_duration_field(_DECISION["reserve"], match.get_running_reserve(now))
    return encode_bytes_field(field, fields)


def encode_seats(seats: Iterable[Seat]) -> list[pb.Seat]:
    return [pb.Seat.FromString(_encode_identity(seat) + _encode_control(seat)) for seat in seats]


def _encode_identity(seat: Seat) -> Encoded:
    """Encode the fields of a `Seat` that no step changes."""
    player = encode_player(seat.player) if seat.player else None
    return pb.Seat(
        name=seat.name, kind=SEAT_KIND.write(seat.kind), player=player
    ).SerializeToString()


def _encode_control(seat: Seat) -> Encoded:
    """Encode the fields of a `Seat` that tell who moves for it."""
    bot = encode_varint_field(_SEAT["bot"], BOT_LEVEL.write(seat.bot)) if seat.bot else b""
    return bot if seat.away_since is None else bot + encode_varint_field(_SEAT["away"], 1)
