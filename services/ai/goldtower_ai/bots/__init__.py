"""A bot is a function from one seat's view, and its own `random.Random`, to a legal move."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Final

from goldtower_ai.bots import easy, hard, normal
from goldtower_ai.search import Budget
from goldtower_engine import Move, View

type Bot = Callable[[View, Random], Move]


def choose_random_move(view: View, rng: Random) -> Move:
    return rng.choice(view.legal)


BOTS: Final[dict[str, Bot]] = {
    "random": choose_random_move,
    "easy": easy.choose_move,
    "normal": normal.choose_move,
    "hard": hard.choose_move,
}


def create_bot(name: str, seconds: float) -> Bot:
    """Return the bot `name` with a CPU budget of `seconds` per decision. Only `hard` uses it."""
    return partial(hard.choose_move, budget=Budget(seconds)) if name == "hard" else BOTS[name]
