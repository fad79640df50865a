import math
import subprocess
import sys
from functools import partial
from random import Random

import pytest

from goldtower_ai.bots import BOTS, hard
from goldtower_ai.search import Budget
from goldtower_backend.lineup import BotLevel
from goldtower_cli.commands.play import Level
from goldtower_engine import Game, HouseRules, LockRule, RandomChance, Terrain, Throw
from tests.support.positions import GRASS, GameFixture, build_arrival, build_land, build_player

UNUSUAL_RULES = HouseRules(
    start_money=100,
    goal_money=1500,
    board=(Terrain.CASTLE, *[Terrain.LOCKED, Terrain.CATAPULT, Terrain.TOWER] * 3),
    lock=LockRule.COUNT,
    declare_goal=True,
)


FAST_BOTS = {**BOTS, "hard": partial(hard.choose_move, budget=Budget(math.inf, worlds=1))}


def play_game(names, seed, rules=None):
    rng = Random(seed)
    game = Game.deal(len(names), RandomChance(rng), rules)
    while game.result is None:
        game.play(FAST_BOTS[names[game.to_act]](game.view(game.to_act), rng), RandomChance(rng))
    return game.result.places


def choose_normal_move(table, seed=0):
    return BOTS["normal"](table.game.view(table.game.to_act), Random(seed))


def test_every_level_has_its_bot():
    assert set(BOTS) == set(BotLevel) == set(Level)


def test_the_demo_and_the_workers_start_without_numpy():
    modules = "goldtower_cli.stack.demo_match, goldtower_ai.worker.supervisor"
    script = f"import sys, {modules}; print(*sys.modules)"
    assert "numpy" not in subprocess.check_output([sys.executable, "-c", script], text=True).split()


@pytest.mark.parametrize("rules", [None, UNUSUAL_RULES], ids=["standard", "house rules"])
@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("name", BOTS)
def test_bots_play_legal_moves_to_the_end(name, seats, rules):
    assert all(1 in play_game([name] * seats, seed, rules) for seed in range(3))


@pytest.mark.parametrize(("strong", "weak"), [("normal", "random"), ("normal", "easy")])
def test_stronger_bot_wins_most_games(strong, weak):
    wins = sum(play_game([strong, weak], seed)[0] == 1 for seed in range(10_000, 10_030))
    wins += sum(play_game([weak, strong], seed)[1] == 1 for seed in range(10_000, 10_030))
    assert wins >= 45


def test_normal_attacks_high_toll_land_instead_of_paying():
    table = build_arrival(GRASS, build_land(1, "E1", "A1 A2 A3 A4"), hand="F9 W9 E9 N2")
    assert str(choose_normal_move(table)) == "attack F9 W9 E9"


def test_normal_declares_the_goal():
    assert (
        str(
            choose_normal_move(
                GameFixture(build_player(items="snack", money=5000), declare_goal=True)
            )
        )
        == "declare"
    )


def test_normal_throws_unpredictably():
    table = GameFixture(build_player(items="janken"), lands={GRASS: build_land(1, "F2")}).play(
        "use janken @2"
    )
    assert {choose_normal_move(table, seed).throw for seed in range(30)} == set(Throw)
