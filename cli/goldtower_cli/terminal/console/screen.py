"""Styled terminal output. Markup is disabled, so that names cannot inject formatting."""

from typing import Final

from rich.cells import cell_len
from rich.console import Console
from rich.highlighter import RegexHighlighter
from rich.text import Text
from rich.theme import Theme

from goldtower_cli.runtime.localization import tr

PAWNS: Final = tr("board.pawns")
OWNER_MARKS: Final = tr("board.owner_marks")
MIN_COLUMN_WIDTH: Final = 16

_THEME: Final = Theme(
    {
        "card.F": "bold red",
        "card.W": "bold dodger_blue1",
        "card.E": "bold dark_goldenrod",
        "card.A": "bold green",
        "card.N": "bold",
        "card.wild": "bold magenta",
        "card.cell": "cyan",
        "seat0": "bright_white on dark_red",
        "seat1": "bright_white on dark_blue",
        "seat2": "bright_white on dark_green",
        "seat3": "bright_white on purple4",
        "landmark": "black on gold3",
        "land": "grey70 on grey19",
    }
)


class _CardHighlighter(RegexHighlighter):
    base_style = "card."
    highlights = [  # noqa: RUF012 (the base class's own type)
        *(rf"(?a)\b(?P<{letter}>{letter}\d\d?)\b" for letter in "FWEAN"),  # Also next to kana.
        r"(?P<wild>\*\d*)",
        r"(?P<cell>@\d+)",
    ]


class Screen:
    """Prints to the terminal, and keeps other output off the line of an open prompt."""

    def __init__(self) -> None:
        self._console = Console(theme=_THEME, markup=False, emoji=False, highlight=False)
        self._highlighter = _CardHighlighter()
        self._prompt = ""  # The prompt that is waiting for an answer.

    @property
    def width(self) -> int:
        return self._console.width

    def print_lines(self, *lines: str | Text, style: str = "") -> None:
        if self._prompt:
            self._console.print()
            self._prompt = ""
        for line in lines:
            self._console.print(
                self._highlighter(line) if isinstance(line, str) else line, style=style
            )

    def print_with_label(self, label: str, text: str) -> None:
        """Print `label`, then `text` wrapped in its own column."""
        indent = cell_len(label)
        lines = Text(text).wrap(self._console, max(MIN_COLUMN_WIDTH, self.width - indent))
        for index, line in enumerate(lines):
            self.print_lines(f"{' ' * indent if index else label}{line.plain}".rstrip())

    def print_unwrapped(self, line: str) -> None:
        """Print `line` without wrapping, so that it can be copied or piped."""
        self.print_lines()
        self._console.print(line, soft_wrap=True)

    def print_warning(self, text: str, wrap: bool = True) -> None:
        """Print `text` to standard error, then redisplay any open prompt."""
        prompt = self._prompt
        self.print_lines()
        Console(stderr=True).print(Text(text, "yellow"), soft_wrap=not wrap)
        if prompt:
            self.show_prompt(prompt)

    def print_notification(self, *lines: str, wrap: bool = True) -> None:
        """Print another player's action, then redisplay any open prompt."""
        prompt = self._prompt
        self.print_lines()
        for line in lines:
            self._console.print(self._highlighter(line), style="cyan", soft_wrap=not wrap)
        if prompt:
            self.show_prompt(prompt)

    def ring_bell(self) -> None:
        if self._console.file.isatty():
            print("\a", end="", flush=True)

    def show_prompt(self, text: str) -> None:
        if text == self._prompt:
            return
        self.print_lines()
        self._console.print(f"{text} ", style="bold", end="", soft_wrap=True)
        self._prompt = text

    def mark_prompt_answered(self) -> None:
        """Record that the player's Enter has ended the prompt's line."""
        self._prompt = ""
