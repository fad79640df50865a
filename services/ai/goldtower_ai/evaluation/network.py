"""The value network: predicts every seat's win probability and final lead from one seat's row."""

from functools import cache
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from goldtower_ai.evaluation.features.rows import (
    CERTAINTY,
    LEAD,
    OWN_WIDTH,
    RESIGNED,
    SEAT_WIDTH,
    WON,
)

type Array = NDArray[Any]
type Layers = dict[str, Array]

NETWORK_FILE: Final = Path(__file__).parents[1] / "network.npz"
WIDE: Final = 128
NARROW: Final = 64
SHAPES: Final = {
    "seat": (SEAT_WIDTH, WIDE),
    "own_to_self": (OWN_WIDTH, WIDE),
    "own_to_rivals": (OWN_WIDTH, WIDE),
    "wide_bias": (WIDE,),
    "alone": (WIDE, NARROW),
    "table": (WIDE, NARROW),
    "viewer": (WIDE, NARROW),
    "narrow_bias": (NARROW,),
    "wide_gain": (WIDE,),
    "gain": (NARROW,),
    "odds": (NARROW,),
    "sharpness": (NARROW,),
}


def read_layers(file: Path) -> Layers:
    with np.load(file, allow_pickle=False) as arrays:
        return {name: arrays[name] for name in SHAPES}


@cache
def load_trained_layers() -> Layers:
    return read_layers(NETWORK_FILE)


def stack_rows(rows: list[bytes]) -> Array:
    return np.frombuffer(b"".join(rows), np.float32).reshape(len(rows), -1)


def get_seat_blocks(rows: Array) -> Array:
    return rows[:, :-OWN_WIDTH].reshape(len(rows), -1, SEAT_WIDTH)


def is_over(rows: Array) -> Array:
    return get_seat_blocks(rows)[:, :, WON].sum(axis=1) > 0


def forward(layers: Layers, rows: Array) -> tuple[Array, Array]:
    """Return each seat's log-odds and lead, from a per-seat layer followed by a pooling layer.

    Only array operators are used, so that autograd can differentiate this function in training.
    """
    blocks, own = get_seat_blocks(rows), rows[:, -OWN_WIDTH:]
    count, seats, _ = blocks.shape
    is_viewer = np.eye(seats, 1, dtype=np.float32)

    wide = (blocks.reshape(-1, SEAT_WIDTH) @ layers["seat"]).reshape(count, seats, WIDE)
    wide = wide + (own @ layers["own_to_rivals"] + layers["wide_bias"])[:, None]
    wide = wide + (own @ layers["own_to_self"])[:, None] * is_viewer
    wide = wide * (wide > 0)
    pooled = (
        wide.sum(axis=1) @ layers["table"] / seats
        + (wide * is_viewer).sum(axis=1) @ layers["viewer"]
    )
    narrow = (wide.reshape(-1, WIDE) @ layers["alone"]).reshape(count, seats, NARROW)
    narrow = narrow + (pooled + layers["narrow_bias"])[:, None]
    narrow = (narrow * (narrow > 0)).reshape(-1, NARROW)

    gains = narrow @ layers["gain"] + wide.reshape(-1, WIDE) @ layers["wide_gain"]
    gains = gains.reshape(count, seats)
    leads = blocks[:, :, LEAD] + gains - gains.sum(axis=1, keepdims=True) / seats
    sharpness = 3 + (narrow @ layers["sharpness"]).reshape(count, seats).sum(axis=1) / seats
    odds = leads * blocks[:, :, CERTAINTY] * sharpness[:, None]
    odds = odds + (narrow @ layers["odds"]).reshape(count, seats)
    return odds - 30 * blocks[:, :, RESIGNED], leads


def predict(layers: Layers, rows: Array) -> Array:
    """Return a forecast for each row: the seats' win probabilities, and then their leads.

    The viewer's seat is first. A lead is a final score minus the table's mean, in 1,000s of mos.
    """
    odds, leads = forward(layers, rows)
    chances = np.exp(odds - odds.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    blocks, over = get_seat_blocks(rows), is_over(rows)[:, None]
    chances = np.where(over, blocks[:, :, WON], chances)
    return np.stack([chances, np.where(over, blocks[:, :, LEAD], leads)], axis=1)


threadpool_limits(1)  # A bot's budget is one thread's time, and workers already fill the cores.
