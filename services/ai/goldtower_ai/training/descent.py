"""Training the network by gradient descent on self-play games."""

import zlib
from collections import deque
from multiprocessing.pool import AsyncResult, Pool
from pathlib import Path
from typing import Any, Final

import autograd
import autograd.numpy as traced
import numpy as np

from goldtower_ai.evaluation.network import SHAPES, Layers, forward, read_layers
from goldtower_ai.training.selfplay import Examples, play_games

ROUNDS: Final = 400
TABLES: Final = ((2, 40), (4, 64), (3, 12))  # (seat count, game count) pairs per round.
BUFFER_ROUNDS: Final = 12  # Targets come from earlier networks, so stale rounds are evicted.
REPLAYS: Final = 2  # The mean number of times that each position is sampled.
BATCH_SIZE: Final = 384
INITIAL_LEARNING_RATE: Final = 5e-4
FINAL_LEARNING_RATE: Final = 1e-4
WEIGHT_DECAY: Final = 0.03  # Shrinks unused weights, which would add noise to comparisons.
AVERAGING_FACTOR: Final = 6  # The saved network averages about the last sixth of the steps.
LEAD_LOSS_WEIGHT: Final = 2.0  # A lead is less noisy than a win, so it gets more weight.
GAP_LOSS_WEIGHTS: Final = (12.0, 12.0)  # For probability and lead gaps, the least noisy targets.


class Optimizer:
    """The AdamW optimizer, with a moving average of the weights in `averaged`."""

    def __init__(self, layers: Layers) -> None:
        self.averaged = layers
        self._layers = {name: layer.copy() for name, layer in layers.items()}
        self._mean = {name: np.zeros_like(layer) for name, layer in layers.items()}
        self._square = {name: np.zeros_like(layer) for name, layer in layers.items()}
        self._steps = 0

    def apply_batch(self, batch: Examples, rate: float) -> None:
        self._steps += 1
        rate *= min(1.0, self._steps / 200)  # Warm up while Adam's moment estimates converge.
        share = min(1.0, AVERAGING_FACTOR / self._steps)
        for name, gradient in autograd.grad(_compute_loss)(self._layers, batch).items():
            mean, square, layer = self._mean[name], self._square[name], self._layers[name]
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient * gradient - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-6) + WEIGHT_DECAY * layer)
        self.averaged = {
            name: old + share * (self._layers[name] - old) for name, old in self.averaged.items()
        }


def _compute_loss(layers: Layers, batch: Examples) -> Any:
    count = len(batch.rows)
    odds, leads = forward(layers, np.concatenate([batch.rows, *batch.pairs.swapaxes(0, 1)]))
    logs = odds - traced.log(traced.exp(odds).sum(axis=1, keepdims=True))
    loss = -(logs[:count] * batch.forecasts[:, 0]).sum()
    loss += LEAD_LOSS_WEIGHT * ((leads[:count] - batch.forecasts[:, 1]) ** 2).sum()
    for index, values in enumerate([traced.exp(logs[count:]), leads[count:]]):
        gaps = values[len(batch.pairs) :] - values[: len(batch.pairs)]
        loss += GAP_LOSS_WEIGHTS[index] * ((gaps - batch.gaps[:, index]) ** 2).sum()
    return loss / count


def create_initial_layers(numpy_rng: np.random.Generator) -> Layers:
    """Return an untrained network, which predicts the current score as the final score."""
    return {
        name: numpy_rng.normal(0, 0.5 / shape[0] ** 0.5 if shape[1:] else 0, shape).astype(
            np.float32
        )
        for name, shape in SHAPES.items()
    }


def train_network(file: Path, rounds: int | None, pool: Pool) -> None:
    start = file.read_bytes() if file.exists() else b""
    numpy_rng, rounds = np.random.default_rng(zlib.crc32(start)), rounds or ROUNDS
    optimizer = Optimizer(read_layers(file) if start else create_initial_layers(numpy_rng))
    buffers: list[deque[Examples]] = [deque(maxlen=BUFFER_ROUNDS) for _ in TABLES]

    def start_games() -> AsyncResult[list[Examples]]:
        tables = [(optimizer.averaged, *table, int(numpy_rng.integers(2**62))) for table in TABLES]
        return pool.starmap_async(play_games, tables, chunksize=1)

    games = start_games()
    for done in range(rounds):
        for buffer, examples in zip(buffers, games.get(), strict=True):
            buffer.append(examples)
        games = start_games()  # Generate the next round's games during this round's updates.
        rate = INITIAL_LEARNING_RATE * (FINAL_LEARNING_RATE / INITIAL_LEARNING_RATE) ** (
            done / rounds
        )
        turns = [buffer for buffer in buffers for _ in range(_count_batches(buffer))]
        for index in numpy_rng.permutation(len(turns)):
            optimizer.apply_batch(_sample_batch(turns[index], numpy_rng), rate)
        _save_layers(optimizer.averaged, file)
        print(f"\rround {done + 1} of {rounds}", end="", flush=True)


def _count_batches(buffer: deque[Examples]) -> int:
    """Return a round's batch count, which is lower for a small buffer to avoid overfitting."""
    return 1 + min(len(buffer), REPLAYS) * len(buffer[-1].rows) // BATCH_SIZE


def _sample_batch(buffer: deque[Examples], numpy_rng: np.random.Generator) -> Examples:
    parts, size = [], BATCH_SIZE // len(buffer)
    for each in buffer:
        rows = numpy_rng.integers(len(each.rows), size=size)
        pairs = numpy_rng.integers(len(each.pairs), size=size)
        parts.append((each.rows[rows], each.forecasts[rows], each.pairs[pairs], each.gaps[pairs]))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _save_layers(layers: Layers, file: Path) -> None:
    """Write the network atomically, so that training may be stopped at any moment."""
    temporary_file = file.with_suffix(".draft.npz")
    np.savez(temporary_file, allow_pickle=False, **layers)
    temporary_file.replace(file)
