import math
import signal
from random import Random

import pytest

from goldtower_ai.bots import hard
from goldtower_ai.playouts.dice import SharedDice
from goldtower_ai.playouts.policy import select_best_moves
from goldtower_ai.playouts.weights import load_trained_weights
from goldtower_ai.search import Budget, search_moves
from goldtower_engine import HouseRules, LockRule, RandomChance, parse_move
from goldtower_engine.worlds import sample_world
from tests.support.positions import (
    GRASS,
    GameFixture,
    build_arrival,
    build_land,
    build_player,
    play_random_game,
)

FEW_WORLDS = Budget(math.inf, worlds=18)


@pytest.mark.parametrize("seed", range(6))
def test_policy_lists_legal_moves_and_ignores_hidden_information(seed):
    rules = HouseRules(start_money=2400, goal_money=3000, lock=LockRule.COUNT, declare_goal=True)
    chance = RandomChance(Random(seed))
    for game, move in play_random_game(seed, 2 + seed % 3, rules if seed % 2 else None):
        if move:
            view = game.view(game.to_act)
            one, other = (
                select_best_moves(sample_world(view, chance), load_trained_weights(), 999)
                for _ in "ab"
            )
            assert one == other
            assert set(one) == set(view.legal)


def test_shared_dice_rolls_are_independent_of_other_draws():
    plain, busy = SharedDice(7), SharedDice(7)
    plain.roll(1, 6)
    busy.roll(2, 3)
    busy.draw_below(10)
    rolls = [plain.roll(1, 6) for _ in range(600)]
    assert rolls == [busy.roll(1, 6) for _ in range(600)]
    assert all(70 < rolls.count((face,)) < 130 for face in range(1, 7))


def test_six_shifts_show_every_face_at_every_roll():
    shifted = [SharedDice(7, shift) for shift in range(6)]
    for _ in range(20):
        assert sorted(dice.roll(1, 6) for dice in shifted) == [(face,) for face in range(1, 7)]


def test_signal_handler_may_raise_during_a_roll():
    """Compiled, an exception during a multiplication of large `int`s would abort the process."""
    dice = SharedDice(7)

    def roll_until_interrupted():
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
        while True:
            dice.roll(2, 6)

    previous_handler = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for _ in range(50):
            with pytest.raises(KeyboardInterrupt):
                roll_until_interrupted()
    finally:
        signal.signal(signal.SIGVTALRM, previous_handler)


def test_equivalent_moves_are_tied_and_blunder_is_not():
    table = build_arrival(
        GRASS, build_land(1, "E1", "A1 A2 A3 A4 A5 A6 A7 A8"), hand="F12 W12 E12 N12 A12"
    )
    *best, paid = search_moves(
        table.game.view(0), Random(0), FEW_WORLDS, keep=2, include=parse_move("pay")
    )
    assert [each.is_tied for each in (*best, paid)] == [True, True, False]


@pytest.mark.parametrize("more", [0, 2], ids=["a duel", "four seats"])
def test_search_finds_immediately_winning_item(more):
    others = [build_player() for _ in range(more)]
    table = GameFixture(
        build_player(items="snack", money=4700), build_player(money=4900, cell=23), *others
    )
    best, *_ = search_moves(table.game.view(0), Random(0), FEW_WORLDS, keep=3)
    assert str(best.move) == "use snack"
    assert best.chance == 1


@pytest.mark.parametrize(("seats", "may_pass"), [(2, True), (3, True), (4, False)])
def test_only_at_four_seats_is_a_free_land_always_claimed(seats, may_pass):
    others = [build_player() for _ in range(seats - 1)]
    table = GameFixture(build_player("F3 W9", cell=GRASS - 1), *others).play("roll =1")
    found = search_moves(table.game.view(0), Random(0), FEW_WORLDS, keep=9)
    assert ("pass" in {str(each.move) for each in found}) == may_pass


@pytest.mark.parametrize("keep", [1, 3])
def test_immediate_win_outranks_predicted_win(keep):
    table = GameFixture(
        build_player(items="basic-income plunder", money=4990), build_player(money=4990)
    )
    assert search_moves(table.game.view(0), Random(0), FEW_WORLDS, keep=keep)[0].move.item


def test_results_are_sorted_and_end_with_included_move():
    table = build_arrival(GRASS, build_land(1, "E1", "A1 A2 A3 A4 A5 A6 A7 A8"), hand="F9 W9 E9 N2")
    pay = parse_move("pay")
    *best, asked = search_moves(table.game.view(0), Random(0), FEW_WORLDS, keep=2, include=pay)
    assert asked.move == pay
    assert 1 >= best[0].chance >= best[1].chance > asked.chance >= 0


@pytest.mark.parametrize("seats", [2, 4])
def test_time_budget_stops_search_without_world_limit(seats):
    # With keep=2 neither move is eliminated, so only the deadline can stop the search.
    view = GameFixture(*[build_player(direction=None)] * seats).play("roll =2").game.view(0)
    found = search_moves(view, Random(0), Budget(seconds=0.01), keep=2)
    assert {each.move for each in found} == set(view.legal)


@pytest.mark.parametrize("seats", [2, 4])
def test_zero_budget_uses_static_evaluation(seats):
    view = GameFixture(*[build_player(direction=None)] * seats).play("roll =2").game.view(0)
    no_time, fewest, more = (
        search_moves(view, Random(0), budget, keep=2)
        for budget in (Budget(0), Budget(math.inf, 0), Budget(math.inf, 50))
    )
    assert no_time == fewest != more


def test_single_candidate_skips_playouts():
    table = GameFixture(
        build_player(items="snack", money=4700), build_player(money=4900, cell=23), build_player()
    )
    brief, endless = Random(0), Random(0)
    hard.choose_move(table.game.view(0), brief, Budget(math.inf, worlds=0))
    assert str(hard.choose_move(table.game.view(0), endless, Budget(math.inf))) == "use snack"
    assert endless.getstate() == brief.getstate()  # No extra worlds were sampled.
