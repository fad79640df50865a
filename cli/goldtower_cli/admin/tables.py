"""Format rows as a plain-text table, with user input sanitized."""

from collections.abc import Sequence

from rich.cells import cell_len

from goldtower_cli.admin.listings import Row
from goldtower_cli.formatting.display_names import PlayerKind, format_name
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import pad_to_width


def format_table(rows: Sequence[Row]) -> list[str]:
    cells = [[key.upper() for key in rows[0]]]
    cells += [[_format_cell(key, value) for key, value in row.items()] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(pad_to_width, line, widths, strict=True)).rstrip() for line in cells]


def _format_cell(key: str, value: object) -> str:
    match value:
        case None | "" | []:
            return "-"
        case bool():
            return "yes" if value else "no"
        case list():
            return ", ".join(_format_cell(key, each) for each in value)
        case {"name": name, "bot": True}:
            return _format_cell("name", name) + " (bot)"
        case {"name": name, "guest": is_guest}:
            return _format_cell("name", name) + " (guest)" * bool(is_guest)
        case str() if key.endswith("name"):
            return format_name(value, PlayerKind.ACCOUNT)
    return sanitize_text(" ".join(str(value).split()))
