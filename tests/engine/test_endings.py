import pytest

from goldtower_engine import Ending, IllegalMove, Result
from tests.support.positions import CATAPULT, GRASS, GameFixture, build_land, build_player


def test_reaching_goal_during_walk_skips_stop_phase():
    table = GameFixture(build_player(money=4900, cell=23), lands={1: build_land(1, "F1")}).play(
        "roll =2"
    )
    assert table.game.result == Result(Ending.GOAL, (5000, 2100), (1, 2))
    assert (table.waiting, table.legal) == ((None, "over"), set())


def test_player_at_goal_ranks_first_regardless_of_score():
    lands = {cell: build_land(1, f"F{cell}") for cell in (1, 2, 4)}
    table = GameFixture(
        build_player(items="snack", money=4700), build_player(money=4900), lands=lands
    )
    assert table.play("use snack").game.result == Result(Ending.GOAL, (5000, 5200), (1, 2))


def test_a_toll_ends_the_game_before_the_catapult_phase():
    table = GameFixture(
        build_player(cell=2), build_player(money=4900), lands={CATAPULT: build_land(1, "F1")}
    )
    assert table.play("roll =1", "pay").game.result.places == (2, 1)


def test_tribute_can_end_the_game():
    table = GameFixture(build_player(), build_player(money=4900, effects="tribute")).play(
        "roll =1", "pass"
    )
    assert table.game.result.ending == "goal"


def test_empty_deck_ends_game_and_ties_share_place():
    players = build_player(cell=7), build_player(money=1900), build_player(money=500)
    table = GameFixture(*players, lands={GRASS: build_land(1, "F1")}, deck="F2").play("roll =1")
    assert table.game.result == Result(Ending.DECK, (2000, 2000, 500), (1, 1, 3))


def test_a_declared_goal_counts_only_once_it_is_declared():
    table = GameFixture(build_player(money=6000), build_player(money=5000), declare_goal=True)
    assert table.legal == {"roll", "declare"}
    table.play("roll =1", "pass", "declare")
    assert table.game.result == Result(Ending.GOAL, (6000, 5000), (2, 1))


def test_declaring_needs_the_house_rule_and_the_cash():
    with pytest.raises(IllegalMove, match="needs no declaring"):
        GameFixture().play("declare")
    with pytest.raises(IllegalMove, match="need 5000 mos"):
        GameFixture(declare_goal=True).play("declare")


def test_a_later_resignation_places_higher():
    table = GameFixture(build_player(money=100), build_player(), build_player(money=4000)).play(
        "resign p2"
    )
    assert table.waiting == (0, "start")
    with pytest.raises(IllegalMove, match="already resigned"):
        table.play("resign p2")
    assert table.play("resign p1").game.result == Result(
        Ending.RESIGNATION, (100, 2000, 4000), (1, 2, 3)
    )
    with pytest.raises(IllegalMove, match="over"):
        table.play("resign p0")


def test_resigned_seat_keeps_moving_but_ranks_last_even_at_goal():
    table = GameFixture(
        build_player(items="snack", money=4900), build_player(), build_player(money=1)
    )
    assert table.play("resign p0", "use snack").game.result.places == (3, 1, 2)
