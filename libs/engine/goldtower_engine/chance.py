"""The injected sources of randomness for dice, shuffles and thefts."""

import hashlib
import hmac
from collections.abc import Callable, Sequence
from random import Random

from goldtower_engine.cards import Card
from goldtower_engine.items import Item


class Chance:
    """Supplies a move's random outcome. It is called before the move mutates the state."""

    def roll(self, dice: int, faces: int) -> tuple[int, ...]:
        raise NotImplementedError

    def steal(
        self, hand: Sequence[Card], card_count: int, items: Sequence[Item], item_count: int
    ) -> tuple[tuple[Card, ...], tuple[Item, ...]]:
        raise NotImplementedError


class UniformChance(Chance):
    """A `Chance` built on uniform integer draws. Subclasses implement `draw_below`."""

    def draw_below(self, bound: int) -> int:
        raise NotImplementedError

    def pick[T](self, population: Sequence[T], count: int) -> list[T]:
        remaining = list(population)
        return [remaining.pop(self.draw_below(len(remaining))) for _ in range(count)]

    def shuffle_copy[T](self, population: Sequence[T]) -> list[T]:
        return self.pick(population, len(population))

    def roll(self, dice: int, faces: int) -> tuple[int, ...]:
        return tuple([1 + self.draw_below(faces) for _ in range(dice)])

    def steal(
        self, hand: Sequence[Card], card_count: int, items: Sequence[Item], item_count: int
    ) -> tuple[tuple[Card, ...], tuple[Item, ...]]:
        return tuple(sorted(self.pick(hand, card_count))), tuple(self.pick(items, item_count))


class RandomChance(UniformChance):
    """Fast draws from a `random.Random`, for simulations and tests."""

    def __init__(self, source: Random) -> None:
        self._rng = source
        self._random: Callable[[], float] = source.random

    def __reduce__(self) -> tuple[object, ...]:
        return RandomChance, (self._rng,)

    def draw_below(self, bound: int) -> int:
        return int(self._random() * bound)


class SeededChance(UniformChance):
    """Draws that are unpredictable without the seed, and verifiable with it.

    Draw number n, from 0, is HMAC-SHA256(seed, n as 8 big-endian bytes), read as a big-endian
    integer, modulo the bound. With 256 bits the modulo's bias is negligible.
    """

    def __init__(self, seed: bytes, drawn: int = 0) -> None:
        self.seed = seed
        self.drawn = drawn

    def __reduce__(self) -> tuple[object, ...]:
        return SeededChance, (self.seed, self.drawn)

    @property
    def seed_hash(self) -> str:
        return hashlib.sha256(self.seed).hexdigest()

    def draw_below(self, bound: int) -> int:
        digest = hmac.digest(self.seed, self.drawn.to_bytes(8, "big"), "sha256")
        self.drawn += 1
        return int.from_bytes(digest, "big") % bound
