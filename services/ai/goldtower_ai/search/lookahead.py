"""Evaluates moves by truncated playouts, with the network scoring the final positions."""

from typing import Final

from goldtower_ai.evaluation.features.rows import encode_state
from goldtower_ai.evaluation.network import Array, Layers, load_trained_layers, predict, stack_rows
from goldtower_ai.playouts.dice import MODULUS
from goldtower_ai.playouts.playout import Playout
from goldtower_ai.playouts.weights import load_trained_weights
from goldtower_engine import Move, RandomChance, View
from goldtower_engine.state import State
from goldtower_engine.worlds import sample_world

FACES: Final = 6
# A card pays off only when a rival stops on its land, so a shorter horizon would miss its value.
TURNS_AHEAD: Final = 12


def sample_move_values(view: View, moves: list[Move], chance: RandomChance) -> Array:
    """Play out each move in six new worlds. Returns [win probability or lead][world][move].

    Dice variance exceeds the difference between moves, so all moves share the worlds and dice.
    """
    seed, playouts = chance.draw_below(MODULUS), []
    for shift in range(FACES):
        playouts += start_playouts(sample_world(view, chance), moves, seed, shift)
    own = evaluate_playouts(load_trained_layers(), playouts)[:, :, 0]
    return own.T.reshape(2, FACES, len(moves))


def start_playouts(world: State, moves: list[Move], seed: int, shift: int) -> list[Playout]:
    playouts = [Playout(world, seed, shift) for _ in moves]
    for playout, move in zip(playouts, moves, strict=True):
        playout.play(move)
    return playouts


def evaluate_playouts(layers: Layers, playouts: list[Playout]) -> Array:
    """Advance each playout by `TURNS_AHEAD`, and return the network's forecasts for its seat."""
    for playout in playouts:
        playout.play_rounds(TURNS_AHEAD // len(playout.state.players), load_trained_weights())
    return predict(layers, stack_rows([encode_state(each.state, each.seat) for each in playouts]))
