"""Swiss pairing of one round. It is pure, and docs/contributors/algorithms.md explains it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Standing:
    """One entrant's score and history, which are the input of pairing."""

    player: str
    points: float = 0
    met: Mapping[str, int] = field(default_factory=dict)  # How often, by the rival's id.
    byes: int = 0
    short_tables: int = 0  # Rounds at a table that was smaller than that round's largest.


@dataclass(frozen=True)
class Pairing:
    """One round. Tables, and the players at each, are in the order of the standings."""

    tables: tuple[tuple[str, ...], ...]
    byes: tuple[str, ...]


def compute_table_sizes(player_count: int, seats: int) -> list[int]:
    """Return the sizes of the fewest, most even tables for everyone. A table of 1 is a bye."""
    tables = -(-player_count // seats)
    return [player_count // tables + (table < player_count % tables) for table in range(tables)]


def pair_round(standings: Sequence[Standing], seats: int) -> Pairing:
    """Seats players of like score together, and apart from those they have met.

    The standings come best first. Each player is seated or has a bye, whatever repeats that takes.
    """
    from goldtower_game.tournaments import seating  # Its solvers would slow every start-up.

    sizes = compute_table_sizes(len(standings), seats)
    if len(sizes) <= 1:
        groups = [list(range(size)) for size in sizes]
    else:
        indexes = {each.player: index for index, each in enumerate(standings)}
        costs = seating.Costs(
            [float(each.points) for each in standings],
            [
                {indexes[rival]: times for rival, times in each.met.items() if rival in indexes}
                for each in standings
            ],
        )
        if seats == 2:
            groups = seating.solve_duels(costs, [each.byes for each in standings])
        else:
            groups = seating.solve_tables(costs, sizes, [each.short_tables for each in standings])
    seated = [tuple(standings[at].player for at in group) for group in sorted(map(sorted, groups))]
    return Pairing(
        tables=tuple(group for group in seated if len(group) > 1),
        byes=tuple(group[0] for group in seated if len(group) == 1),
    )
