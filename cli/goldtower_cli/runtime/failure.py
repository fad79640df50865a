"""Exit codes, fatal error reporting, and sanitizing of terminal output."""

import re
import sys
from typing import Final, NoReturn

import typer

EXIT_BAD_INPUT: Final = 2
EXIT_INTERRUPTED: Final = 130
ISOLATE: Final = "\u2068"
POP_ISOLATE: Final = "\u2069"

# Joiners and tags are parts of emoji and of Persian words.
_ALLOWED_CHARACTERS: Final = re.compile(
    f"[\n\u3000\u200c\u200d\U000e0020-\U000e007f{ISOLATE}{POP_ISOLATE}]"
)


def sanitize_text(text: str) -> str:
    """Replace control characters, so that untrusted text cannot inject terminal escape codes."""
    return "".join(
        char if char.isprintable() or _ALLOWED_CHARACTERS.match(char) else "\ufffd" for char in text
    )


def exit_with_error(message: str, exit_code: int = 1) -> NoReturn:
    sys.stdout.flush()
    print(f"goldtower: {sanitize_text(message)}", file=sys.stderr)
    raise typer.Exit(exit_code)
