"""Render the board as a ring of cells around a panel of the players."""

from collections.abc import Sequence
from typing import Final

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from goldtower_cli.formatting.display_names import fit_name
from goldtower_cli.formatting.narration import MELD_NAMES
from goldtower_cli.runtime.localization import format_item_name, join_list, tr
from goldtower_cli.terminal.console.screen import OWNER_MARKS, PAWNS
from goldtower_engine import LANDMARKS, Direction, LandView, Meld, Terrain, View

MAX_COLUMNS: Final = 8
MIN_CELL_WIDTH: Final = 9
MAX_CELL_WIDTH: Final = 13
MAX_NAME_WIDTH: Final = 19

_ARROWS: Final = {Direction.CW: "↻", Direction.CCW: "↺", None: " "}


def draw_board(view: View, names: Sequence[str], width: int) -> list[Text]:
    size = len(view.rules.board)
    columns = max(2, min(MAX_COLUMNS, (width + 1) // (MIN_CELL_WIDTH + 1), size // 2 - 1))
    cell_width = max(MIN_CELL_WIDTH, min(MAX_CELL_WIDTH, (width + 1) // columns - 1))
    grid = _lay_out_ring(size, columns)
    hole_width = (columns - 2) * (cell_width + 1) - 1
    hole_height = 2 * (len(grid) - 2)

    panel = _render_player_panel(view, names)
    fits = len(panel) <= hole_height and max(line.cell_len for line in panel) <= hole_width
    margin = (hole_width - max(line.cell_len for line in panel)) // 2
    inside = [Text()] * ((hole_height - len(panel)) // 2) + panel if fits else []

    lines = []
    for row, cells in enumerate(grid):
        for parts in zip(*(_render_cell(view, cell, cell_width) for cell in cells), strict=True):
            pieces = list(parts)
            if 0 < row < len(grid) - 1 and columns > 2:
                middle = Text(" " * margin) + inside.pop(0) if inside else Text()
                middle.truncate(hole_width, pad=True)
                pieces.insert(1, middle)
            lines.append(Text(" ").join(pieces))
    return lines if fits else lines + panel


def list_lands(view: View, names: Sequence[str]) -> list[str]:
    lines = [f"  {describe_land(view, cell, names)}" for cell in view.lands]
    return lines or [f"  {tr('board.no_lands')}"]


def describe_land(view: View, cell: int, names: Sequence[str]) -> str:
    land = view.lands[cell]
    notes = [
        tr("toll", amount=land.toll),
        tr("blessed") if cell == view.blessed else "",
        tr("locked_to", kind=MELD_NAMES[land.lock]) if land.lock else "",
        tr("low_wins") if view.rules.board[cell] is Terrain.REVERSED else "",
    ]
    return f"@{cell} {names[land.owner]}: {join_list([str(land.meld), *filter(None, notes)])}"


def _lay_out_ring(size: int, columns: int) -> list[list[int | None]]:
    """Return the ring as rows of cells, clockwise from the top left. Middle rows have two."""
    sides = -(-(size - 2 * columns) // 2)
    cells: list[int | None] = [*range(size), None]  # An odd ring has one gap.
    top, right = cells[:columns], cells[columns : columns + sides]
    bottom = cells[columns + sides : 2 * columns + sides]
    left = cells[2 * columns + sides : 2 * (columns + sides)]
    return [top, *map(list, zip(left[::-1], right, strict=True)), bottom[::-1]]


def _render_cell(view: View, cell: int | None, width: int) -> tuple[Text, Text]:
    if cell is None:
        return Text(" " * width), Text(" " * width)
    terrain, land = view.rules.board[cell], view.lands.get(cell)
    name = tr(f"terrain.{terrain}")
    if cell_len(name) > width - 3:
        name = tr(f"short_terrain.{terrain}")
    if terrain in LANDMARKS:
        style, title, detail = "landmark", f"{cell:>2} {name.upper()}", ""
    elif land:
        style, title = f"seat{land.owner}", f"{cell:>2}{OWNER_MARKS[land.owner]}{name}"
        detail = _format_meld_and_toll(land, width)
    else:
        style, title, detail = "land", f"{cell:>2} {name}", ""
    pawns = Text().join(
        Text(PAWNS[seat], style=f"seat{seat}")
        for seat, player in enumerate(view.players)
        if player.cell == cell
    )
    pawns.stylize("reverse")
    available_width = width - len(pawns)
    if detail:  # The second line is taken, so pawns cover the end of the name.
        return Text.assemble((set_cell_size(title, available_width), style), pawns), Text(
            detail, style
        )
    return Text(set_cell_size(title, width), style), Text.assemble(
        ("_" * available_width, style), pawns
    )


def _format_meld_and_toll(land: LandView, width: int) -> str:
    meld, toll = _abbreviate_meld(land.meld), str(land.toll)
    if len(meld) + len(toll) >= width:
        toll = f"{land.toll // 1000}k{land.toll % 1000 // 100}"
    return meld + toll.rjust(width - len(meld))


def _abbreviate_meld(meld: Meld) -> str:
    low, high = meld.cards[0].number, meld.cards[-1].number
    return f"{low}{tr('board.times')}{len(meld.cards)}" if low == high else f"{low}-{high}"


def _render_player_panel(view: View, names: Sequence[str]) -> list[Text]:
    lines = [Text(tr("board.heading", goal=view.rules.goal_money, deck=view.deck_size), "dim")]
    name_width = min(MAX_NAME_WIDTH, max(map(cell_len, names)))
    for seat, player in enumerate(view.players):
        tag = Text(f"{PAWNS[seat]} p{seat} {fit_name(names[seat], name_width)}")
        tag.stylize(f"seat{seat}")
        hand_summary = tr("board.holds", cards=f"{player.hand_size:>2}", count=player.item_count)
        position_text = f"{_ARROWS[player.direction]} @{player.cell}"
        lines.append(
            Text.assemble(
                tag, (f" {player.money:>5} mos", "bold"), f"  {hand_summary} {position_text}"
            )
        )
        notes = [format_item_name(effect) for effect in player.effects]
        if player.catapult:
            notes.append(tr("board.catapult", card=player.catapult))
        if notes := notes + [tr("resigned")] * (seat in view.resigned):
            lines.append(Text(f"     {join_list(notes)}", "italic"))
    return lines
