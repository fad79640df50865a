"""The two solvers behind pairing. A player here is an index into the standings."""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np
import rustworkx
from numpy.typing import NDArray

# Costs are whole numbers, so that every machine finds the same seating.
STEPS_PER_POINT: Final = 12  # Points come in halves, quarters and sixths.
GAP_COST: Final = 1_000  # For a step squared. A place apart in the standings costs 1.
REPEAT_COST: Final = 3 * STEPS_PER_POINT**2 * GAP_COST  # At three or four seats.
DOMINANT: Final = 2**46  # More than the gaps of a whole round.

NEIGHBOUR_COUNT: Final = 24  # How far down the standings a duel's rival is looked for at first.
BASE_SWAP_COUNT: Final = 300  # And one more for each player.
TABU_SWAPS: Final = 7  # For this many swaps, or twice that, a player stays off the table they left.

type Matrix = NDArray[np.int64]


class Costs:
    """Pairwise seating costs, as two matrices: score gaps and repeated meetings."""

    def __init__(self, points: Sequence[float], met: Sequence[Mapping[int, int]]) -> None:
        steps = np.array([round(each * STEPS_PER_POINT) for each in points], dtype=np.int64)
        places = np.arange(len(points), dtype=np.int64)
        self.gaps: Matrix = GAP_COST * (steps[:, None] - steps) ** 2 + abs(places[:, None] - places)
        times = np.zeros_like(self.gaps)
        for player, rivals in enumerate(met):
            times[player, list(rivals)] = list(rivals.values())
        np.fill_diagonal(times, 0)
        self.repeats: Matrix = np.maximum(times, times.T) ** 2  # A third meeting is worse.


def solve_duels(costs: Costs, byes: Sequence[int]) -> list[list[int]]:
    """Pairs with the fewest repeats there can be, by a minimum-weight matching.

    An odd player out is one of those with the fewest byes, and as low in the standings as suits.
    """
    count = len(byes)

    def compute_cost(one: int, other: int) -> int:
        return int(costs.repeats[one, other]) * DOMINANT + int(costs.gaps[one, other])

    def find_matching(max_distance: int) -> list[list[int]]:
        edges = [
            (one, other, compute_cost(one, other))
            for one in range(count)
            for other in range(one + 1, min(count, one + 1 + max_distance))
        ]
        if count % 2:  # The bye is one more node, which stands just below the last player.
            min_byes = min(byes)
            edges += [
                (one, count, 2 * int(costs.gaps[one, -1]))
                for one in range(count)
                if byes[one] == min_byes
            ]
        ceiling = 1 + max(weight for _, _, weight in edges)
        graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
        graph.extend_from_weighted_edge_list(edges)
        matching = rustworkx.max_weight_matching(
            graph, max_cardinality=True, weight_fn=lambda weight: ceiling - weight
        )
        return [[player for player in edge if player < count] for edge in matching]

    near = find_matching(NEIGHBOUR_COUNT)
    return find_matching(count) if any(costs.repeats[duel[0], duel[-1]] for duel in near) else near


def solve_tables(
    costs: Costs, sizes: Sequence[int], short_tables: Sequence[int]
) -> list[list[int]]:
    """Tables of these sizes, largest first. The short ones go to those who have had the fewest.

    No matching finds the best groups of three or four, so this is a tabu search: from a seating
    down the standings it makes the best swap again and again, even one that costs, and never
    undoes a recent one. The best seating that it passed is the answer.
    """
    count = len(short_tables)
    players, had = np.arange(count), np.array(short_tables)
    cost = costs.gaps + REPEAT_COST * costs.repeats
    table_of = _seat_by_rank(sizes, short_tables)
    is_short = np.array(sizes) < sizes[0]
    other_turn = had[:, None] != had  # Such players may not swap a short table for a full one.
    # What each player would cost at each table, beside those who sit there now.
    at_table = np.stack([cost[:, table_of == table].sum(1) for table in range(len(sizes))], 1)
    barred_until = np.zeros_like(at_table)
    best, above_best = table_of.copy(), 0

    for swap in range(BASE_SWAP_COUNT + count):
        moving = at_table - at_table[players, table_of][:, None]
        moving[barred_until > swap] = DOMINANT
        moving[players, table_of] = DOMINANT
        one_way = moving[:, table_of] - cost
        change = one_way + one_way.T
        if is_short.any():
            sits_short = is_short[table_of]
            change[other_turn & (sits_short[:, None] != sits_short)] = DOMINANT
        one, other = divmod(int(change.argmin()), count)
        if change[one, other] > DOMINANT // 2:
            continue  # Every swap is barred for now.
        above_best += int(change[one, other])
        here, there = table_of[one], table_of[other]
        table_of[one], table_of[other] = there, here
        at_table[:, here] += cost[other] - cost[one]
        at_table[:, there] += cost[one] - cost[other]
        # The time varies, or the search would go round in circles.
        barred_until[one, here] = barred_until[other, there] = swap + TABU_SWAPS + swap % TABU_SWAPS
        if above_best < 0:
            best, above_best = table_of.copy(), 0
    return [np.flatnonzero(best == table).tolist() for table in range(len(sizes))]


def _seat_by_rank(sizes: Sequence[int], short_tables: Sequence[int]) -> Matrix:
    """Return the initial seating, by rank. Short tables go to those who have had the fewest."""
    count = len(short_tables)
    in_turn = sorted(range(count), key=lambda player: -short_tables[player])
    at_full = sizes[0] * sizes.count(sizes[0])
    table_of = np.empty(count, dtype=np.int64)
    table_of[sorted(in_turn[:at_full]) + sorted(in_turn[at_full:])] = np.repeat(
        np.arange(len(sizes)), sizes
    )
    return table_of
