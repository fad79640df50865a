from random import Random

import pytest

from goldtower_engine import IllegalMove, Throw
from tests.support.positions import GRASS, GameFixture, build_land, build_player


@pytest.mark.parametrize(
    ("line", "cash"),
    [
        ("use basic-income", [1400, 2000, 150]),
        ("use plunder", [1350, 1800, 0]),
        ("use soul-drake p1", [1200, 1800, 150]),
        ("use snack", [1300, 2000, 150]),
        ("use tribute", [1100, 2000, 150]),
    ],
)
def test_money_items_pay_expected_amounts_at_rank_two(line, cash):
    table = GameFixture(
        build_player(items=line.split()[1], money=1000), build_player(), build_player(money=150)
    )
    assert table.play(line).cash == cash
    assert table.waiting == (0, "start")
    assert table.game.view(1).used_items == (line.split()[1],)


def test_equal_cash_shares_the_better_rank():
    assert GameFixture(build_player(items="basic-income")).play("use basic-income").cash == [
        2200,
        2000,
    ]


def test_tribute_pays_at_the_start_of_each_turn():
    table = GameFixture(build_player(items="tribute")).play(
        "use tribute", "roll =1", "pass", "roll =1"
    )
    assert table.cash[0] == 2100
    assert table.play("pass").cash[0] == 2200


def test_toys_and_snack_draw():
    table = GameFixture(
        build_player(items="snack toys"), deck="F1 F2 F3 F4 F5 F6", item_deck="wild nitro"
    )
    after = table.play("use toys", "use snack").get_player(0)
    assert (after["hand"], after["items"]) == (["F1", "F2", "F3", "F4", "F5"], ["wild"])


def test_magic_hand_takes_as_many_cards_as_its_rank():
    table = GameFixture(build_player(items="magic-hand", money=100), build_player("F1 F2 F3"))
    with pytest.raises(IllegalMove, match="takes 2 card"):
        table.play("use magic-hand p1 =F1")
    assert table.play("use magic-hand p1 =F3 F1").get_player(1)["hand"] == ["F2"]


def test_theft_is_capped_at_victim_holdings():
    table = GameFixture(build_player(items="magic-hand technician"), build_player("F1", "wild"))
    table.play("use technician p1 =F1 wild", "use magic-hand p1 =")
    assert (table.get_player(0)["hand"], table.get_player(0)["items"]) == (["F1"], ["wild"])


def test_each_item_has_its_own_targets():
    items = "blessing god-hand hacking paralysis soul-drake wild"
    lands = {1: build_land(0, "F1"), 2: build_land(1, "F2")}
    table = GameFixture(
        build_player(items=items), build_player(), build_player(catapult="W5"), lands=lands
    )
    assert table.legal == {
        "roll",
        *("use blessing @1", "use blessing @2", "use god-hand @2"),
        *("use hacking p2 @1", "use hacking p2 @2"),
        *("use paralysis p0", "use paralysis p1", "use paralysis p2"),
        *("use soul-drake p1", "use soul-drake p2"),
    }


def test_blessing_persists_when_land_changes_owner():
    table = GameFixture(
        build_player(items="blessing god-hand"), lands={GRASS: build_land(1, "F2", "W1")}
    )
    taken = table.play("use blessing @2", "use god-hand @2").game.view(0).lands[GRASS]
    assert (taken.owner, taken.toll) == (0, 900)


def test_hacking_empties_the_other_catapult():
    table = GameFixture(
        build_player(items="hacking"),
        build_player(catapult="*9"),
        lands={GRASS: build_land(0, "F2")},
    )
    assert table.play("use hacking p1 @2").get_land(GRASS) == build_land(0, "*9", buried="F2")
    assert table.get_player(1)["catapult"] is None


def test_dictatorship_edits_each_land_once_a_turn():
    table = GameFixture(build_player("F9 W11", "dictatorship"), lands={GRASS: build_land(0, "F2")})
    with pytest.raises(IllegalMove, match="only dictatorship"):
        table.play("replace @2 F9")
    assert table.play("use dictatorship", "replace @2 F9").legal == {"roll"}
    table.play("roll =1", "pass", "roll =1", "pass")
    assert table.legal == {"roll", "replace @2 W11"}


def start_janken():
    return GameFixture(build_player(items="janken"), lands={GRASS: build_land(1, "F2")}).play(
        "use janken @2"
    )


@pytest.mark.parametrize(
    ("user", "owner", "holder"),
    [("rock", "scissors", 0), ("paper", "rock", 0), ("scissors", "paper", 0), ("rock", "paper", 1)],
)
def test_janken_gives_the_land_to_a_user_who_wins(user, owner, holder):
    table = start_janken().play(f"throw {user}")
    assert table.waiting == (1, "janken")
    assert table.play(f"throw {owner}").get_land(GRASS)["owner"] == holder
    assert table.waiting == (0, "start")


def test_the_fifth_tie_ends_janken():
    table = start_janken().play(*["throw rock"] * 8)
    assert table.waiting == (0, "janken")
    assert table.play("throw rock", "throw rock").waiting == (0, "start")
    assert table.get_land(GRASS)["owner"] == 1


def test_the_safe_throw_is_random():
    assert {start_janken().game.choose_safe_move(Random(seed)).throw for seed in range(30)} == set(
        Throw
    )
