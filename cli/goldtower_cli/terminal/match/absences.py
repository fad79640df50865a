"""Report which players are disconnected or away, and their remaining time."""

from collections.abc import Sequence

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.rendering.clock import format_seconds, to_seconds


class AbsenceTracker:
    """Tracks each seat's connection state, and reports each change once."""

    def __init__(self, names: Sequence[str], own_seat: int | None) -> None:
        self._names = names
        self._own_seat = own_seat
        self._last_message_keys: dict[int, str] = {}  # By seat.

    def describe_changes(self, view: pb.View) -> list[str]:
        lines = []
        for seat, name in enumerate(self._names):
            if view.game.HasField("result") or seat in view.game.resigned:
                continue
            key, seconds_left = self._get_seat_state(view, seat)
            previous_key, self._last_message_keys[seat] = self._last_message_keys.get(seat, ""), key
            if key and key != previous_key:
                lines.append(tr(key, name=name, time=format_seconds(max(0.0, seconds_left))))
            elif not key and previous_key in ("match.disconnected", "match.disconnected_to_act"):
                lines.append(tr("match.connected", name=name))
        return lines

    def _get_seat_state(self, view: pb.View, index: int) -> tuple[str, float]:
        seat, is_own = view.seats[index], index == self._own_seat
        if seat.away and is_own:
            return "match.you_are_away", 0
        if seat.away:
            return "match.is_away_for", to_seconds(seat.seat_kept_for)
        if is_own or not seat.disconnected:
            return "", 0
        if view.decision.seat == index:
            return "match.disconnected_to_act", to_seconds(view.decision.time_left)
        return "match.disconnected", to_seconds(view.clock.per_decision) + to_seconds(seat.reserve)
