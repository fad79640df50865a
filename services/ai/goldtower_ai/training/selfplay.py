"""Self-play: generates training examples from games of the network against itself."""

from dataclasses import dataclass
from random import Random
from typing import Final, NamedTuple

import numpy as np

from goldtower_ai.evaluation.features.rows import encode_afterstates, encode_state
from goldtower_ai.evaluation.moves import Evaluation, evaluate_moves
from goldtower_ai.evaluation.network import Array, Layers, is_over, predict, stack_rows
from goldtower_ai.playouts.dice import MODULUS
from goldtower_ai.search.candidates import select_candidates
from goldtower_ai.search.lookahead import evaluate_playouts, start_playouts
from goldtower_engine import Game, HouseRules, Move, Phase, RandomChance
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.phases import apply_move, list_legal_moves
from goldtower_engine.state import State
from goldtower_engine.worlds import sample_world

CANDIDATES: Final = 7
TEMPERATURE: Final = 0.03  # Moves within about this many log-odds of the best are tried too.
SECOND_TEMPERATURE: Final = 0.15  # As TEMPERATURE, for the move that is compared with the best.
RANDOM_SECOND_RATE: Final = (
    0.1  # The rate of a random second move, so that blunders are learned too.
)
SHIFTS: Final = (0, 3)  # The `SharedDice` shifts on which the two moves are compared.
OBSERVER_RATE: Final = 0.3  # The rate of also encoding a turn's start for a random seat.
TD_LAMBDA: Final = 0.7  # TD's lambda: 0 trusts the next forecast, and 1 only the game's end.
RICH_START_RATE: Final = 0.05  # The share that start near the goal, as house rules allow.


@dataclass(frozen=True)
class Examples:
    rows: Array
    forecasts: Array  # The training target of each row.
    pairs: Array  # Two rows each: after the best move of a decision, and after another.
    gaps: Array  # By how much the second's forecast should exceed the first's.


class _Observation(NamedTuple):
    """One seat's row in one game. After a move, it has the played and best moves' forecasts."""

    game: int
    seat: int
    row: bytes
    played: Array | None = None
    best: Array | None = None


def play_games(layers: Layers, seats: int, games: int, seed: int) -> Examples:
    """Play `games` games in lockstep, so that the network evaluates positions in batches."""
    rng, numpy_rng = Random(seed), np.random.default_rng(seed)
    context = MoveContext(RandomChance(rng), collects_events=False)
    states = [_deal_game(seats, rng) for _ in range(games)]
    observations: list[_Observation] = []
    comparisons: list[tuple[Array, Array]] = []
    while running := [
        index for index, each in enumerate(states) if _advance_to_decision(each, context, rng)
    ]:
        positions = [states[game] for game in running]
        options = [select_candidates(state, CANDIDATES) for state in positions]
        rated = evaluate_moves(layers, positions, options)
        comparisons += _compare_move_pairs(layers, positions, rated, rng, numpy_rng)
        chosen = rated.find_best_indices(
            rated.scores + TEMPERATURE * numpy_rng.gumbel(size=len(rated.moves))
        )
        for game, index, best in zip(running, chosen, rated.find_best_indices(), strict=True):
            state, row = states[game], rated.rows[index].tobytes()
            observations.append(
                _Observation(game, state.to_act, row, rated.forecasts[index], rated.forecasts[best])
            )
            turn = state.turn
            apply_move(state, rated.moves[index], context)
            if state.turn != turn:
                observers = [rng.randrange(seats)] * (rng.random() < OBSERVER_RATE)
                observations += [
                    _Observation(game, each, encode_state(state, each))
                    for each in {state.turn, *observers}
                ]

    ends = predict(
        layers, stack_rows([encode_state(s, index) for s in states for index in range(seats)])
    )
    rows, targets = (
        stack_rows([each.row for each in observations]),
        _compute_td_targets(ends.reshape(games, seats, 2, seats), observations),
    )
    pairs, gaps = map(np.stack, zip(*comparisons, strict=True))
    undecided = ~is_over(rows)
    return Examples(rows[undecided], targets[undecided], pairs, gaps)


def _compare_move_pairs(
    layers: Layers,
    positions: list[State],
    rated: Evaluation,
    rng: Random,
    numpy_rng: np.random.Generator,
) -> list[tuple[Array, Array]]:
    """Play out two moves per position with the same dice, which cancels most of the variance."""
    firsts = rated.find_best_indices()
    scores = rated.scores + SECOND_TEMPERATURE * numpy_rng.gumbel(size=len(rated.moves))
    scores[firsts] = -np.inf
    rows, playouts = [], []
    for state, first, second in zip(
        positions, firsts, rated.find_best_indices(scores), strict=True
    ):
        moves: list[Move] = [rated.moves[first], rated.moves[second]]
        row = rated.rows[second].tobytes()
        if first != second and rng.random() < RANDOM_SECOND_RATE:
            moves[1] = rng.choice(list_legal_moves(state))
            (row,) = encode_afterstates(state, moves[1:])
        if moves[0] != moves[1]:
            rows += [rated.rows[first].tobytes(), row]
            seed = rng.randrange(MODULUS)
            playouts += [
                each for shift in SHIFTS for each in start_playouts(state, moves, seed, shift)
            ]
    if not rows:
        return []
    forecasts, flat = evaluate_playouts(layers, playouts), stack_rows(rows)
    gaps = (forecasts[1::2] - forecasts[::2]).reshape(-1, len(SHIFTS), *forecasts.shape[1:])
    undecided = ~is_over(flat).reshape(-1, 2).any(axis=1)
    pairs = flat.reshape(len(gaps), 2, -1)
    return list(zip(pairs[undecided], gaps.mean(axis=1)[undecided], strict=True))


def _deal_game(seats: int, rng: Random) -> State:
    is_rich = rng.random() < RICH_START_RATE
    rules = HouseRules(start_money=rng.randrange(3000, 4600, 100)) if is_rich else None
    chance = RandomChance(rng)
    return sample_world(Game.deal(seats, chance, rules).view(None), chance)


def _advance_to_decision(state: State, context: MoveContext, rng: Random) -> bool:
    """Resolve any janken with random throws, then return whether the game is still running."""
    while state.phase is Phase.JANKEN:
        apply_move(state, rng.choice(list_legal_moves(state)), context)
    return state.phase is not Phase.OVER


def _compute_td_targets(values: Array, observations: list[_Observation]) -> Array:
    """Return TD(lambda) targets: the next best move's forecast, plus decayed later TD errors."""
    targets = np.empty((len(observations), *values.shape[2:]), np.float32)
    for index in reversed(range(len(observations))):
        game, seat, _, played, best = observations[index]
        targets[index] = values[game, seat]
        if played is not None:
            values[game, seat] = best + TD_LAMBDA * (targets[index] - played)
    return targets
