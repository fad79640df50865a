"""The interface that every verb implements."""

from collections.abc import Callable
from typing import final

from goldtower_engine.chance import Chance
from goldtower_engine.events import Event
from goldtower_engine.moves import Move
from goldtower_engine.state import State


@final
class MoveContext:
    """The random source and the event list for applying one move.

    Events are built only if `collects_events` is true; a search disables them for speed.
    """

    def __init__(self, chance: Chance, collects_events: bool) -> None:
        self.chance = chance
        self.collects_events = collects_events
        self.events: list[Event] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)


def accept_any_move(state: State, move: Move) -> None:
    """Accept every move: the validator for verbs that need only the phase and syntax checks."""


@final
class Action:
    """A verb's handlers. `check` raises `IllegalMove` for exactly the moves not in `options`."""

    def __init__(
        self,
        options: Callable[[State], list[Move]],
        apply: Callable[[State, Move, MoveContext], None],
        check: Callable[[State, Move], None] = accept_any_move,
    ) -> None:
        self.options = options
        self.apply = apply
        self.check = check


def make_constant_options(*moves: Move) -> Callable[[State], list[Move]]:
    """Return an `options` function that lists `moves` in every position."""
    listed = list(moves)
    return lambda state: listed
