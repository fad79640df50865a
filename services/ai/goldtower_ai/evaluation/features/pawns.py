"""Movement features: the expected remaining turns, and each pawn's expected stops."""

from functools import lru_cache
from typing import Final, final

from goldtower_engine.actions.walking import get_dice_shape
from goldtower_engine.board import LANDMARKS, Direction, Terrain
from goldtower_engine.state import Phase, Player, State

MAX_TURNS: Final = 40  # Per seat. Longer games are clamped to this length.
_FACES: Final = 6
_FORECAST_TURNS: Final = 3  # After this many turns, a pawn's cell is assumed uniform.


@final
class Track:
    """Precomputed stop and draw statistics for one-die rolls, indexed along one direction."""

    def __init__(self, cells: tuple[Terrain, ...]) -> None:
        size = len(cells)
        cards = [LANDMARKS[each].cards if each in LANDMARKS else 0 for each in cells]
        # stops[t][d]: how often a pawn stops d cells ahead in t turns.
        self.stops = [[0.0] * size]
        ahead = [[1.0] + [0.0] * (size - 1)]
        for _ in range(MAX_TURNS + 1):
            last = ahead[-1]
            ahead.append(
                [sum([last[d - 1 - die] for die in range(_FACES)]) / _FACES for d in range(size)]
            )
            self.stops.append([self.stops[-1][d] + ahead[-1][d] for d in range(size)])

        # draws[c][t]: the cards that a pawn now on cell c draws in its turn t.
        in_one_turn = [
            sum([cards[(c + 1 + d) % size] * (1 - d / _FACES) for d in range(_FACES)])
            for c in range(size)
        ]
        self.mean_draw: float = sum(in_one_turn) / size
        self.draws = [
            [
                sum([ahead[turn][d] * in_one_turn[(c + d) % size] for d in range(size)])
                for turn in range(_FORECAST_TURNS)
            ]
            for c in range(size)
        ]
        lap_ends = [
            c for c in range(size) if cells[c] in LANDMARKS and LANDMARKS[cells[c]].ends_lap
        ]
        self.to_lap_end = [
            min([(end - c - 1) % size + 1 for end in lap_ends] or [size]) for c in range(size)
        ]


@lru_cache(maxsize=16)
def build_tracks(board: tuple[Terrain, ...]) -> tuple[Track, Track]:
    return Track(board), Track(board[:1] + board[:0:-1])


@final
class PawnForecast:
    """One player's expected stops and card draws."""

    def __init__(self, player: Player, tracks: tuple[Track, Track], size: int) -> None:
        self._size = size
        self._step = -1 if player.direction is Direction.CCW else 1
        self._track = tracks[0] if self._step == 1 else tracks[1]
        self._track_index = player.cell * self._step % size
        self._dice, self._faces = get_dice_shape(player.effects) if player.effects else (1, _FACES)
        self.to_lap_end = self._track.to_lap_end[self._track_index]
        self.turns = 0.0  # The expected number of turns that the player completes.
        self.next_turn = 0.0  # The probability of completing the next turn.
        self.waits = 0  # The number of other players' turns before that turn.

    def estimate_cards_drawn(self, turn: int) -> float:
        if turn >= _FORECAST_TURNS:
            return self._track.mean_draw
        stride = self._dice * (self._faces + 1) / (_FACES + 1.0) if turn == 0 else 1.0
        return self._track.draws[self._track_index][turn] * stride

    def estimate_next_stop(self, cell: int) -> float:
        """Return the probability that the next roll ends on `cell`."""
        steps, faces = (cell * self._step - self._track_index) % self._size, self._faces
        if self._dice == 1:
            return self.next_turn / faces if 0 < steps <= faces else 0.0
        return self.next_turn * max(0, faces - abs(steps - faces - 1)) / (faces * faces)

    def estimate_later_stops(self, cell: int) -> float:
        """Return the expected number of stops on `cell` after the next turn."""
        steps, stops = (cell * self._step - self._track_index) % self._size, self._track.stops
        turns = self.turns - self.next_turn + 1.0
        whole = int(turns)
        less, more = stops[whole][steps], stops[whole + 1][steps]
        return less + (more - less) * (turns - whole) - stops[1][steps]


def forecast_pawns(state: State) -> list[PawnForecast]:
    """Return each player's `PawnForecast`, with its expected turns until the deck is empty."""
    seats, tracks = len(state.players), build_tracks(state.rules.board)
    pawns = [PawnForecast(player, tracks, len(state.rules.board)) for player in state.players]
    yet_to_roll = state.phase is Phase.START or state.phase is Phase.JANKEN
    first, cards_left = state.turn + (0 if yet_to_roll else 1), float(len(state.deck))
    for count in range(seats * MAX_TURNS):
        pawn = pawns[(first + count) % seats]
        cards_left -= pawn.estimate_cards_drawn(count // seats)
        uncertainty = 2.5 + 0.25 * min(count, 12)  # In cards.
        finishes = max(0.0, min(1.0, 0.5 + (cards_left - 0.5) / uncertainty))
        pawn.turns += finishes
        if count < seats:
            pawn.next_turn, pawn.waits = finishes, count
        elif finishes == 0.0:
            break
    return pawns
