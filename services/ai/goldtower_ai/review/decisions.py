"""Evaluation of recorded decisions, using only the deciding seat's view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Final

from goldtower_ai.evaluation.moves import evaluate_moves
from goldtower_ai.evaluation.network import load_trained_layers
from goldtower_ai.review.positions import PlayedMove
from goldtower_ai.search import Budget, search_moves
from goldtower_ai.search.candidates import select_candidates
from goldtower_ai.search.racing import MAX_POLICY_MOVES
from goldtower_engine import Move, Phase, RandomChance, Verb, View
from goldtower_engine.state import State
from goldtower_engine.view_builder import build_view
from goldtower_engine.worlds import sample_world

MIN_MISTAKE_COST: Final = 0.02  # In win probability.
MAX_SEARCHED_DECISIONS: Final = 8  # Per seat.
SEARCHED_MOVES: Final = 3


@dataclass(frozen=True)
class RatedDecision:
    """A decision, with the win probability that its move lost by static evaluation."""

    index: int
    seat: int
    view: View
    played: Move
    loss: float


@dataclass(frozen=True)
class Mistake:
    index: int  # How many of the record's moves came before it.
    view: View
    played: Move
    better: Move
    chances: Mapping[Move, float]  # Win probability by legal move; `better` has the maximum.

    @property
    def cost(self) -> float:
        return self.chances[self.better] - self.chances[self.played]


def rate_decision(played: PlayedMove, chance: RandomChance) -> RatedDecision | None:
    """Evaluate a decision. Returns None for forced moves, janken throws and resigned seats."""
    index, before, move, _ = played
    seat = before.to_act
    if move.verb is Verb.RESIGN or seat in before.resigned or before.phase is Phase.JANKEN:
        return None
    view = build_view(before, seat)
    if len(view.legal) == 1:
        return None
    world = sample_world(view, chance)
    chances = _predict_move_chances(world, [move, *select_candidates(world, MAX_POLICY_MOVES)])
    return RatedDecision(index, seat, view, move, max(chances.values()) - chances[move])


def select_costliest_decisions(decisions: Sequence[RatedDecision]) -> list[RatedDecision]:
    """Return the decisions of one seat whose estimated loss justifies a search, largest first."""
    suspects = [each for each in decisions if each.loss >= MIN_MISTAKE_COST / 2]
    return sorted(suspects, key=lambda each: -each.loss)[:MAX_SEARCHED_DECISIONS]


def confirm_mistake(suspect: RatedDecision, rng: Random, budget: Budget) -> Mistake | None:
    """Search the decision, and return a `Mistake` if another move is significantly better."""
    view, played = suspect.view, suspect.played
    found = search_moves(view, rng, budget, keep=SEARCHED_MOVES, include=played)
    best, own = found[0], next(each for each in found if each.move == played)
    if own.is_tied or best.chance - own.chance < MIN_MISTAKE_COST:
        return None
    # Unsearched moves keep the network's estimate of their gap to the best move.
    rated = _predict_move_chances(sample_world(view, RandomChance(rng)), [*view.legal])
    shift = best.chance - rated[best.move]
    chances = {move: max(0.0, min(best.chance, each + shift)) for move, each in rated.items()}
    chances |= {each.move: each.chance for each in found}
    return Mistake(suspect.index, view, played, best.move, chances)


def _predict_move_chances(world: State, moves: list[Move]) -> dict[Move, float]:
    forecasts = evaluate_moves(load_trained_layers(), [world], [moves]).forecasts
    return dict(zip(moves, forecasts[:, 0, 0].tolist(), strict=True))
