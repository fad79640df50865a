"""Tuning the playout policy's weights by an evolution strategy.

It uses antithetic sampling: weights with opposite perturbations play each other on the same deals
and dice, from both sides, and the update moves toward the winner.
"""

import json
import math
from multiprocessing.pool import Pool
from pathlib import Path
from random import Random
from typing import Final

from goldtower_ai.playouts.dice import MODULUS
from goldtower_ai.playouts.playout import Playout
from goldtower_ai.playouts.valuation import compute_sigmoid
from goldtower_ai.playouts.weights import (
    TRAINED_ITEMS,
    UNTUNED_EACH_LAP,
    UNTUNED_NOW,
    WeightLists,
    Weights,
)
from goldtower_engine import Game, RandomChance
from goldtower_engine.state import Ending, State
from goldtower_engine.worlds import sample_world

ROUNDS: Final = 400
PERTURBATIONS: Final = 64  # In a round.
TABLES: Final = (2, 2, 2, 4, 4)  # Played from both sides for each perturbation.
SIGMA: Final = 0.2  # Of a weight's scale.
# A win by this many mos counts for 73%. A narrow win is nearly a loss, and scoring it so takes
# most of the noise out of a comparison.
CLEAR_MARGIN: Final = 250.0
LEARNING_RATE: Final = 0.05
MOMENTUM: Final = 0.7

INITIAL_WEIGHTS: Final[WeightLists] = {
    "visits": [0.5, 1.0],
    "holds": [-2.0, -1.0, 0.0, 1.0, 1.8, 2.5, 3.0, 3.0, 3.5, 4.0],
    "holds_locked": [-3.0, -1.5, -1.0, 0.5, 1.5, 2.5, 3.0, 3.0, 3.5, 4.0],
    "holds_terms": [0.8, 4.0, -1.0],
    "wins": [-2.0, -1.0, 0.0, 1.0, 1.8, 2.5, 3.0, 3.0, 3.5, 4.0],
    "wins_terms": [0.8, 3.5, -1.0, 0.5],
    "land": [2.0, 1.0, 1.0, 0.3],
    "battle": [2.0, 2.0, 2.0, 1.0],
    "card": [1.0, 0.2, 0.4, 0.4, 2.5],
    "meld_kept": [0.0, 0.0, 0.2, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3],
    "time": [0.05, 0.25, 4.0, 4.0, 0.5],
    "verbs": [0.0, 0.0, 0.0, 0.0, 0.2, 0.0],
    "item_now": [UNTUNED_NOW] * len(TRAINED_ITEMS),
    "item_each_lap": [UNTUNED_EACH_LAP] * len(TRAINED_ITEMS),
    "item_terms": [1.0, 0.3],
}
_SCALES: Final = [max(0.5, abs(value)) for values in INITIAL_WEIGHTS.values() for value in values]


def unflatten_weights(flat: list[float]) -> WeightLists:
    values = iter(flat)
    return {name: [round(next(values), 4) for _ in row] for name, row in INITIAL_WEIGHTS.items()}


def estimate_gradient(flat: list[float], seed: int) -> list[float]:
    """Return a random perturbation, scaled by its advantage over the opposite perturbation."""
    rng = Random(seed)
    perturbation = [rng.gauss() for _ in flat]
    shifts = [SIGMA * scale * each for scale, each in zip(_SCALES, perturbation, strict=True)]
    up, down = (
        Weights(
            unflatten_weights(
                [value + sign * shift for value, shift in zip(flat, shifts, strict=True)]
            )
        )
        for sign in (1, -1)
    )
    lead, chance = 0.0, RandomChance(rng)
    for seats in TABLES:
        world = sample_world(Game.deal(seats, chance).view(None), chance)
        dice = chance.draw_below(MODULUS)
        for players in ([up, down] * (seats // 2), [down, up] * (seats // 2)):
            end = play_out(world, dice, players)
            lead += sum(
                compute_reward(end, s) * (1 if players[s] is up else -1) for s in range(seats)
            )
    return [lead * each for each in perturbation]


def play_out(world: State, seed: int, players: list[Weights]) -> State:
    playout = Playout(world, seed)
    while playout.state.result is None:
        playout.play_policy_move(players[playout.state.to_act])
    return playout.state


def compute_reward(end: State, seat: int) -> float:
    """Return `seat`'s reward from 0 to 1, as a function of its score margin."""
    result = end.result
    assert result is not None
    if result.ending is Ending.GOAL:  # The goal outranks the score.
        return (result.places[seat] == 1) / result.places.count(1)
    margin = result.scores[seat] - max(result.scores[rival] for rival in end.list_rivals(seat))
    return compute_sigmoid(max(-20.0, min(20.0, margin / CLEAR_MARGIN)))


def tune_weights(file: Path, rounds: int | None, pool: Pool) -> None:
    start: WeightLists = json.loads(file.read_bytes()) if file.exists() else INITIAL_WEIGHTS
    flat, rounds = [value for name in INITIAL_WEIGHTS for value in start[name]], rounds or ROUNDS
    rng, velocity = Random(str(flat)), [0.0] * len(flat)
    for done in range(rounds):
        estimates = pool.starmap(
            estimate_gradient, [(flat, rng.getrandbits(64)) for _ in range(PERTURBATIONS)]
        )
        gradient = [sum(column) for column in zip(*estimates, strict=True)]
        size = math.sqrt(sum(each * each for each in gradient) / len(gradient)) or 1.0
        rate = LEARNING_RATE * (1.05 - done / rounds)
        for index, scale in enumerate(_SCALES):
            velocity[index] = MOMENTUM * velocity[index] + (1 - MOMENTUM) * gradient[index] / size
            flat[index] += rate * scale * velocity[index]
        print(f"\rround {done + 1} of {rounds}", end="", flush=True)
    rows = (f' "{name}": {json.dumps(row)}' for name, row in unflatten_weights(flat).items())
    file.write_text("{\n" + ",\n".join(rows) + "\n}\n")
