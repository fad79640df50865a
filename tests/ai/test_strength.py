"""Checks that `hard` beats `normal`, and that it does not without its network."""

import math
from itertools import count
from random import Random

import numpy as np

from goldtower_ai.bots import hard, normal
from goldtower_ai.evaluation import network
from goldtower_ai.search import Budget
from goldtower_engine import Game, RandomChance

SIX_WORLDS = Budget(math.inf, worlds=6)
# Wald's sequential test, which stops as soon as the evidence suffices. Floating-point rounding
# varies by CPU, and so do the games.
EVEN_RATE, STRONG_RATE = 0.5, 0.72
FALSE_PASS_RATE, FALSE_FAILURE_RATE = 0.15, 0.002


def does_hard_win_game(number):
    seat, rng, dice = number % 2, Random(number), RandomChance(Random(f"deal {number // 2}"))
    game = Game.deal(2, dice)
    while game.result is None:
        view = game.view(game.to_act)
        move = (
            hard.choose_move(view, rng, SIX_WORLDS)
            if view.seat == seat
            else normal.choose_move(view, rng)
        )
        game.advance(move, dice)
    return game.result.places[seat] < game.result.places[1 - seat]


def does_hard_beat_normal():
    log_ratio, numbers = 0, count()
    upper = math.log((1 - FALSE_FAILURE_RATE) / FALSE_PASS_RATE)
    while math.log(FALSE_FAILURE_RATE / (1 - FALSE_PASS_RATE)) < log_ratio < upper:
        if does_hard_win_game(next(numbers)):
            log_ratio += math.log(STRONG_RATE / EVEN_RATE)
        else:
            log_ratio += math.log((1 - STRONG_RATE) / (1 - EVEN_RATE))
    return log_ratio >= upper


def test_hard_beats_normal():
    assert does_hard_beat_normal()


def test_hard_with_random_evaluation_does_not_beat_normal(monkeypatch):
    noise = np.random.default_rng(0)

    def forward(layers, rows):
        return noise.normal(size=(2, len(rows), 2))

    monkeypatch.setattr(network, "forward", forward)
    assert not does_hard_beat_normal()
