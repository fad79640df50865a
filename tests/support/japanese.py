"""Detects untranslated English in the terminal client's Japanese output."""

import re

from typer.main import get_command

from goldtower_cli.main import app
from goldtower_engine import Direction, Item, Terrain, Throw, Verb

LOCALE = "ja_JP.UTF-8"

_COMMANDS = get_command(app).commands
_COMMAND_WORDS = """
help board lands items rules back quit hint start add remove leave yes room next
invite withdraw list unlist name bot open days accept say mute unmute cheating manners skip
standings tables
"""
_ALLOWED = {
    *_COMMANDS,
    *(name for group in ("account", "bot", "tournament") for name in _COMMANDS[group].commands),
    *(*Verb, *Item, *Direction, *Throw),
    *_COMMAND_WORDS.split(),
    *("goldtower", "mos", "Enter", "Ctrl-C", "JSON", "CSV", "CPU", "UTF", "JIS", "PQRS", "pqrs"),
}
_NOTATION = [
    r"\b([A-Z0-9]{4}-){4}[A-Z0-9]{4}\b",  # A recovery code.
    r"[PQRS]{2,}",  # Pawns that share a cell.
    r"\S*/\S+|\w+\.json",  # A path.
    r"\b(moves|position|seed)([.\[][\w.\[\]]+|\w*：)",  # A JSON path in a record.
    r"\b[0-9a-f]{4,}\b",
    r"(?<=ルーム )\w{6}|--room \w{6}",  # A room's code.
    r"--[a-z-]+",
    r"'[^'\n]*'",  # Input that is quoted back.
    r"<[a-z |]+>|\[既定：\w+]|使い方：.*|│ [* ]*[\w|]+ +(?=<)",  # Arguments, in the help.
    r"\b(NAME|REASON|SUBJECT|ADDRESS|CODE|SECONDS|FILE|MATCH_ID|DIR|GOLDTOWER_\w+|XDG_DATA_HOME)\b",
    rf"(({'|'.join(Terrain)}), ?)+\w*",
]


def find_english_words(text):
    """Return the English words in `text`, excluding commands and notation."""
    prose = re.sub("|".join(_NOTATION), " ", text, flags=re.ASCII)
    return set(re.findall("[A-Za-z][A-Za-z-]+", prose)) - _ALLOWED - {"ID"}
