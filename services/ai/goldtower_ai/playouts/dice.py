"""Common random numbers, so that playouts differ only by their moves."""

from typing import TYPE_CHECKING, Final, final

from goldtower_engine.chance import UniformChance

if TYPE_CHECKING:
    # Compiled, a product of `int`s over 2**30 uses CPython's multiplication. That runs signal
    # handlers, and mypyc aborts the process if one raises, as Ctrl-C's does.
    from mypy_extensions import i64

MODULUS: Final = 2**31 - 1
_MULTIPLIER: Final = 48271  # Park-Miller generator: products fit in a machine word.


@final
class SharedDice(UniformChance):
    """A `Chance` whose nth roll depends only on the seed, regardless of earlier moves.

    Rolls use a separate stream, and each consumes two numbers even for one die. The six values of
    `shift` produce each face once per roll, which stratifies the sample.
    """

    def __init__(self, seed: i64, shift: i64 = 0) -> None:
        self._shift: i64 = shift
        self._rolls: i64 = 1 + seed % (MODULUS - 1)
        self._rest: i64 = 1 + seed * 7919 % (MODULUS - 1)

    def draw_below(self, bound: int) -> int:
        self._rest = self._rest * _MULTIPLIER % MODULUS
        return self._rest * bound // MODULUS

    def roll(self, dice: int, faces: int) -> tuple[int, ...]:
        first: i64 = self._rolls * _MULTIPLIER % MODULUS
        second: i64 = first * _MULTIPLIER % MODULUS
        self._rolls = second
        shown: list[int] = [1 + (first * faces // MODULUS + self._shift) % faces]
        if dice == 2:
            shown.append(1 + second * faces // MODULUS)
        return tuple(shown)
