"""Playouts: simulating a sampled world forward with the policy."""

from typing import final

from goldtower_ai.playouts.dice import SharedDice
from goldtower_ai.playouts.policy import list_safe_moves, select_best_moves
from goldtower_ai.playouts.weights import Weights
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.moves import Move
from goldtower_engine.phases import apply_move
from goldtower_engine.state import Phase, State


@final
class Playout:
    """One simulation from `world`. Playouts with equal `seed` and `shift` roll the same dice."""

    def __init__(self, world: State, seed: int, shift: int = 0) -> None:
        self.state = world.copy()
        self.seat = world.to_act  # The seat whose move is being evaluated.
        self._rounds = 0  # How many turns that seat has begun.
        self._dice = SharedDice(seed, shift)
        self._context = MoveContext(self._dice, collects_events=False)

    def is_running(self, rounds: int) -> bool:
        return self._rounds < rounds and self.state.phase is not Phase.OVER

    def play(self, move: Move) -> None:
        turn = self.state.turn
        apply_move(self.state, move, self._context)
        self._rounds += 1 if turn != self.seat == self.state.turn else 0

    def play_policy_move(self, weights: Weights) -> None:
        if self.state.phase is Phase.JANKEN:
            throws = list_safe_moves(self.state)
            self.play(throws[self._dice.draw_below(len(throws))])
        else:
            self.play(select_best_moves(self.state, weights, 1)[0])

    def play_rounds(self, rounds: int, weights: Weights) -> None:
        """Play until `self.seat` has started `rounds` turns, or the game is over."""
        while self.is_running(rounds):
            self.play_policy_move(weights)
