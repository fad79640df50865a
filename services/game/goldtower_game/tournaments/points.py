"""Converts places at a table into tournament points."""

from collections.abc import Sequence
from fractions import Fraction


def compute_points(places: Sequence[int]) -> list[Fraction]:
    """Return each seat's share of its rivals that it beat, where a shared place counts half.

    At every table size a win is worth 1, and the average is 1/2.
    """
    rivals = len(places) - 1
    if rivals < 1:
        raise ValueError(f"a table has at least two places, not {len(places)}")
    return [
        Fraction(2 * sum(other > place for other in places) + places.count(place) - 1, 2 * rivals)
        for place in places
    ]
