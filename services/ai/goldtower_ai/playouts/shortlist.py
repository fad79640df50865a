"""A bounded list of the highest-scoring moves."""

from typing import final

from goldtower_engine.moves import Move


@final
class Shortlist:
    def __init__(self, size: int) -> None:
        self._size = size
        self._scores: list[float] = []
        self.moves: list[Move] = []  # Best first; ties keep insertion order.
        self.threshold = -1e18  # Callers can skip building a move that does not score above this.

    def offer(self, score: float, move: Move) -> None:
        if score <= self.threshold:
            return
        index = len(self.moves)
        while index and score > self._scores[index - 1]:
            index -= 1
        self._scores.insert(index, score)
        self.moves.insert(index, move)
        if len(self.moves) > self._size:
            self._scores.pop()
            self.moves.pop()
        if len(self.moves) == self._size:
            self.threshold = self._scores[-1]
