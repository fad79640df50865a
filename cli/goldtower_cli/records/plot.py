"""A text plot of the chance of winning over a game."""

from collections.abc import Collection, Sequence
from typing import Final

from rich.cells import cell_len

from goldtower_cli.runtime.localization import tr

ROW_COUNT: Final = 10
_LABELS: Final = {ROW_COUNT: "100%", ROW_COUNT // 2: "50%", 0: "0%"}
_MARGIN: Final = len("100% |")


def plot_win_chances(
    points: Sequence[tuple[int, float]], marked_moves: Collection[int], width: int
) -> list[str]:
    """Plot `points`, ordered `(move number, win chance)` pairs. `marked_moves` show as `!`."""
    columns = max(10, width - _MARGIN - 1)
    first, last = points[0][0], points[-1][0]
    heights: dict[int, int] = {}
    marks: dict[int, int] = {}
    for number, chance in points:
        column = (number - first) * (columns - 1) // max(1, last - first)
        heights[column] = round(chance * ROW_COUNT)
        if number in marked_moves:
            marks[column] = heights[column]

    grid = [[" "] * columns for _ in range(ROW_COUNT + 1)]
    grid[ROW_COUNT // 2] = ["."] * columns
    height = heights[0]
    for column in range(max(heights) + 1):
        height = heights.get(column, height)
        grid[marks.get(column, height)][column] = "!" if column in marks else "*"
    rows = [
        f"{_LABELS.get(row, ''):>4} |{''.join(grid[row])}".rstrip() for row in range(ROW_COUNT + 1)
    ]
    start = tr("review.axis", number=first)
    axis = f"{'':{_MARGIN}}{start}{last:>{columns - cell_len(start)}}"
    return [*reversed(rows), f"{'+':>{_MARGIN}}{'-' * columns}", axis]
