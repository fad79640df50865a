"""Loading a bot by its command-line name, and validating its return value."""

import importlib
import reprlib
import sys
import traceback
from pathlib import Path

from goldtower_ai.bots import BOTS, Bot, create_bot
from goldtower_engine import GameError, Move, Verb, parse_move


class BotError(Exception):
    """A bot failed to load, or aborted a game. The message names the bot."""

    def __init__(self, message: str, record: str = "") -> None:
        super().__init__(message)
        self.record = record  # The game's record up to the failure, if records are kept.


def load_bot(name: str, think_seconds: float) -> Bot:
    """Load a built-in level, or `module:function`, searching the working directory too."""
    if name.lower() in BOTS:
        return create_bot(name.lower(), think_seconds)
    module, _, function = name.partition(":")
    if not module or not function:
        raise BotError(f"{name!r} is not a bot: give {', '.join(BOTS)} or module:function")
    if (working_directory := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, working_directory)
    try:
        bot: Bot = getattr(importlib.import_module(module), function)
    except (Exception, SystemExit) as error:
        raise BotError(f"cannot load {name}: {format_error(error)}") from None
    if not callable(bot):
        raise BotError(f"cannot load {name}: it is not a function of a view and a random source")
    return bot


def format_error(error: BaseException) -> str:
    """Format `error` on one line, with the file and line number if the bot's code raised it."""
    text = f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)[1:]
    if frames and "importlib" not in frames[-1].filename:
        text += f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"
    return text


def parse_bot_answer(answer: object) -> Move:
    move = parse_move(answer) if isinstance(answer, str) else answer
    if not isinstance(move, Move) or move.verb is Verb.RESIGN:
        raise GameError("a bot returns one of view.legal")
    return move


def format_bot_answer(answer: object) -> str:
    return repr(str(answer)) if isinstance(answer, Move) else reprlib.repr(answer)
