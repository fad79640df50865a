"""The positions of a record, and the network's win probabilities for them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from goldtower_ai.evaluation.features.rows import encode_state
from goldtower_ai.evaluation.network import Array, load_trained_layers, predict, stack_rows
from goldtower_engine import Move, Record
from goldtower_engine.formats.snapshot import read_snapshot
from goldtower_engine.records.outcomes import parse_line
from goldtower_engine.state import State


class PlayedMove(NamedTuple):
    number: int  # The move's index in the record.
    before: State
    move: Move
    after: State


def replay_moves(record: Record) -> tuple[State, list[PlayedMove]]:
    """Return the initial state, and each move with its adjacent states. Raises `BadRecord`."""
    states = [read_snapshot(game.snapshot()) for game, _ in record.replay()]
    moves = [parse_line(line)[0] for line in record.moves]
    return states[0], [
        PlayedMove(index, states[index], move, states[index + 1])
        for index, move in enumerate(moves)
    ]


def predict_chances(state: State) -> tuple[float, ...]:
    """Return each seat's win probability. `state` must be a turn's start or the game's end."""
    return tuple(predict_pooled_chances([state])[0].tolist())


def predict_pooled_chances(states: Sequence[State]) -> Array:
    """Return each state's win probabilities: the geometric mean over all seats' perspectives."""
    seats = len(states[0].players)
    rows = stack_rows([encode_state(state, seat) for state in states for seat in range(seats)])
    views = predict(load_trained_layers(), rows)[:, 0].reshape(len(states), seats, seats)
    by_seat = np.stack([np.roll(views[:, seat], seat, axis=1) for seat in range(seats)], axis=1)
    return normalize_over_active_seats(by_seat.prod(axis=1, dtype=float) ** (1 / seats), states)


def normalize_over_active_seats(odds: Array, states: Sequence[State]) -> Array:
    """Zero the resigned seats and normalize. The network has no input for the viewer resigning."""
    stays = np.array(
        [[index not in each.resigned for index in range(len(each.players))] for each in states]
    )
    odds = (odds + 1e-12) * stays
    chances: Array = (odds / odds.sum(axis=1, keepdims=True)).round(9)
    return chances
