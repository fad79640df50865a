"""A game in progress: the engine's main class."""

from random import Random
from typing import Any, Final

from goldtower_engine import events, phases
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.chance import Chance, UniformChance
from goldtower_engine.errors import IllegalMove
from goldtower_engine.formats.position import write_position
from goldtower_engine.formats.snapshot import read_snapshot, write_snapshot
from goldtower_engine.house_rules import HouseRules
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, parse_move
from goldtower_engine.state import Phase, Player, Result, State
from goldtower_engine.versions import VERSIONS
from goldtower_engine.view_builder import build_view
from goldtower_engine.views import View
from goldtower_engine.worlds import sample_world

HAND_SIZE: Final = 10


class Game:
    """One game. Create it with `Game.deal`, `imagine`, `from_snapshot` or `Record.start`."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __copy__(self) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        return Game, (self._state,)

    @staticmethod
    def deal(seats: int, chance: UniformChance, rules: HouseRules | None = None) -> Game:
        """Shuffle the number cards, then the items, and give each seat the top ten in turn."""
        rules = rules or HouseRules()
        cash, version = rules.compute_starting_cash(seats), VERSIONS[rules.version]
        deck, item_deck = chance.shuffle_copy(version.cards), chance.shuffle_copy(version.items)
        players = [
            Player(cash, sorted(deck[HAND_SIZE * seat : HAND_SIZE * (seat + 1)]), [])
            for seat in range(seats)
        ]
        return Game(State(rules, players, deck[HAND_SIZE * seats :], item_deck))

    @staticmethod
    def imagine(view: View, chance: UniformChance) -> Game:
        """Return a game consistent with `view`, with its hidden information sampled at random."""
        return Game(sample_world(view, chance))

    @staticmethod
    def from_snapshot(snapshot: dict[str, Any]) -> Game:
        return Game(read_snapshot(snapshot))

    @property
    def rules(self) -> HouseRules:
        return self._state.rules

    @property
    def phase(self) -> Phase:
        return self._state.phase

    @property
    def to_act(self) -> int | None:
        """The seat that must move, or None if the game is over."""
        return None if self._state.result else self._state.to_act

    @property
    def resigned(self) -> tuple[int, ...]:
        return tuple(self._state.resigned)

    @property
    def result(self) -> Result | None:
        return self._state.result

    def legal_moves(self) -> list[Move]:
        return phases.list_legal_moves(self._state)

    def choose_safe_move(self, rng: Random) -> Move:
        """Return the default move for a seat that has timed out. `rng` picks a janken throw."""
        if self.phase is Phase.OVER:
            raise IllegalMove(MessageTemplate("game_over", "the game is over"))
        safe_verb = phases.PHASES[self.phase][0]
        moves = phases.ACTIONS[safe_verb].options(self._state)
        return rng.choice(moves) if self.phase is Phase.JANKEN else moves[0]

    def play(self, move: Move | str, chance: Chance) -> list[events.Event]:
        """Apply a move for the seat to act, or a resignation. A rejected move changes nothing.

        The events contain hidden information: call `redact_for` before sending them to a player.
        """
        move = parse_move(move) if isinstance(move, str) else move.with_cards(move.cards)
        phases.check_move(self._state, move)
        context = MoveContext(chance, collects_events=True)
        phases.apply_move(self._state, move, context)
        return context.events

    def advance(self, move: Move, chance: Chance) -> None:
        """Apply one of `legal_moves` without validation or events: the fast path for searches."""
        phases.apply_move(self._state, move, MoveContext(chance, collects_events=False))

    def copy(self) -> Game:
        return Game(self._state.copy())

    def view(self, seat: int | None) -> View:
        """Return the information visible to `seat`, or to a spectator if `seat` is None."""
        if seat is not None and seat not in range(len(self._state.players)):
            raise ValueError(f"this table has no seat {seat}")
        return build_view(self._state, seat)

    def position(self) -> dict[str, Any]:
        """Return the position in record format, including hidden information."""
        return write_position(self._state)

    def snapshot(self) -> dict[str, Any]:
        """Return the complete state as JSON values, in any phase, including hidden information."""
        return write_snapshot(self._state)
