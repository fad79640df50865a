import json
import math
from random import Random

import pytest

from goldtower_ai.arena import Contest
from goldtower_ai.review import review_game
from goldtower_ai.review.luck import compute_move_luck
from goldtower_ai.review.positions import replay_moves
from goldtower_ai.search import Budget
from goldtower_engine import HouseRules, RandomChance, Record
from tests.support.positions import GRASS, build_land, build_player, build_record_json

BUDGET = Budget(math.inf, worlds=24)


def build_record(*players, **position):
    return Record.parse(json.dumps(build_record_json(*players, **position)))


def compute_last_move_luck(*players, **position):
    _, (*_, last) = replay_moves(build_record(*players, **position))
    return compute_move_luck(last, RandomChance(Random(0)))


def test_luck_sums_to_zero_over_faces_and_is_lowest_for_high_toll():
    lands = {3: build_land(1, "E16 F16 W16", "A1 A2 A3 A4 A5 A6 A7 A8")}
    lucks = [
        compute_last_move_luck(
            build_player("F2"), build_player(), lands=lands, moves=[f"roll ={die}"]
        )
        for die in range(1, 7)
    ]
    assert sum(lucks) == pytest.approx([0, 0], abs=1e-6)
    assert min(lucks, key=lambda each: each[0]) is lucks[2]
    assert lucks[2][0] == pytest.approx(-lucks[2][1])


def test_winning_at_janken_is_luck():
    def compute_luck(answer):
        moves = [f"use janken @{GRASS}", "throw rock", f"throw {answer}"]
        lands = {GRASS: build_land(1, "E9 F9 W9", "A1 A2 A3")}
        return compute_last_move_luck(
            build_player(items="janken"), build_player(cell=8), lands=lands, moves=moves
        )[0]

    won, tied, lost = map(compute_luck, ("scissors", "rock", "paper"))
    assert won > tied > lost
    assert won + tied + lost == pytest.approx(0, abs=1e-6)


def test_deterministic_move_has_zero_luck():
    assert not compute_last_move_luck(
        build_player("F2"), build_player(), moves=["roll =2", "claim F2"]
    ).any()


@pytest.mark.parametrize("names", [("normal", "random"), ("easy", "random", "normal")])
def test_start_luck_and_skill_sum_to_result(names):
    played = Record.parse(Contest(names, HouseRules(), 1, 0, keeps_records=True).play(0).record)
    progress, weakest_seat = [], names.index("random")
    game_review = review_game(played, Random(0), [weakest_seat], BUDGET, progress.append)
    assert progress == sorted(progress)
    assert progress[-1] == pytest.approx(1)
    assert [game_review.points[0].index, game_review.points[-1].index] == [0, len(played.moves)]
    assert all(sum(point.chances) == pytest.approx(1) for point in game_review.points)
    for seat, place in zip(game_review.seats, played.extras["result"]["places"], strict=True):
        assert seat.start + seat.luck + seat.skill == pytest.approx(seat.result) == (place == 1)
    assert (
        max(game_review.seats, key=lambda each: each.lost / each.choices)
        is game_review.seats[weakest_seat]
    )
    assert [bool(each.mistakes) for each in game_review.seats] == [
        each == "random" for each in names
    ]
    for mistake in game_review.seats[weakest_seat].mistakes:
        assert played.moves[mistake.index].startswith(str(mistake.played))
        assert {*mistake.chances} == {*mistake.view.legal}
        assert max(mistake.chances.values()) == mistake.chances[mistake.better]


def test_decision_rating_ignores_hidden_information():
    def review_payment(rivals_hand, deck):
        players = build_player("F9 W9 E9 N2"), build_player(rivals_hand)
        lands = {GRASS: build_land(1, "E1", "A1 A2 A3 A4 A5 A6 A7 A8")}
        played = build_record(*players, lands=lands, deck=deck, moves=["roll =2", "pay"])
        return review_game(played, Random(0), [0], BUDGET).seats[0]

    weak, strong = "F3 W7 E12 N14", "F16 W16 E16 A16"
    rest = " N4 N5 N6 N7 N8 F4 F5 F6 F7 F8 W1 W2 W3 W4"
    one, other = review_payment(weak, strong + rest), review_payment(strong, weak + rest)
    assert (one.mistakes, one.lost) == (other.mistakes, other.lost)
    assert str(one.mistakes[0].better).startswith("attack")


def test_resigned_seat_has_zero_result_and_no_rated_decisions():
    moves = ["resign p0", "roll =2", "pass", "roll =1", "pass"]
    game_review = review_game(
        build_record(build_player("F2"), build_player(), build_player(), moves=moves),
        Random(0),
        [0],
        BUDGET,
    )
    assert (game_review.seats[0].choices, game_review.seats[0].result) == (0, 0)
