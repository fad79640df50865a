import pytest

from goldtower_engine import IllegalMove
from tests.support.positions import (
    GRASS,
    LOCKED,
    REVERSED,
    GameFixture,
    build_arrival,
    build_land,
    build_player,
)


def test_the_toll_counts_every_card_and_the_blessing():
    table = build_arrival(GRASS, build_land(1, "E1 A1", buried="F2 *"), blessed=GRASS).play("pay")
    assert table.cash == [900, 3100]


def test_toll_is_capped_at_payer_cash():
    table = GameFixture(build_player(money=100, cell=1), lands={GRASS: build_land(1, "E1 A1")})
    assert table.play("roll =1", "pay").cash == [0, 2100]


def test_dine_and_dash_waives_before_toll_dodge_is_used_up():
    table = build_arrival(GRASS, build_land(1, "E1"), effects="dine-and-dash toll-dodge").play(
        "pay"
    )
    assert table.cash == [2000, 2000]
    assert table.get_player(0)["effects"] == ["dine-and-dash", "toll-dodge"]


def test_toll_dodge_is_used_up_by_a_lost_battle_but_not_by_a_won_one():
    def start_battle():
        table = build_arrival(
            GRASS, build_land(1, "E1"), "F9", effects="toll-dodge", owner_hand="A1"
        )
        return table.play("attack F9")

    lost, won = start_battle().play("extend @2 A1", "yield"), start_battle().play("yield")
    assert (lost.cash, lost.get_player(0)["effects"]) == ([2000, 2000], [])
    assert (won.cash, won.get_player(0)["effects"]) == ([2000, 2000], ["toll-dodge"])


def test_a_losing_attacker_pays_the_toll_that_was_due_on_arrival():
    table = build_arrival(GRASS, build_land(1, "E1"), hand="F9 W9", owner_hand="F12 W14 W15")
    table.play("attack F9", "replace @2 F12", "extend @2 W9", "replace @2 W14 W15", "yield")
    assert table.cash == [1900, 2100]
    assert table.get_land(GRASS) == build_land(1, "W14 W15", buried="E1 F9 W9 F12")


def test_a_winning_attacker_takes_the_land_and_pays_nothing():
    table = build_arrival(GRASS, build_land(1, "E1"), hand="F9 W3 W4", owner_hand="A1")
    table.play("attack F9", "extend @2 A1", "replace @2 W3 W4", "yield")
    assert table.cash == [2000, 2000]
    assert table.get_land(GRASS) == build_land(0, "W3 W4", buried="E1 A1 F9")


def test_the_owner_must_beat_the_attack_not_just_its_own_meld():
    table = build_arrival(GRASS, build_land(1, "E1"), hand="F9", owner_hand="F5 F10").play(
        "attack F9"
    )
    assert table.waiting == (1, "battle")
    assert table.legal == {"yield", "replace @2 F10"}


def test_lower_number_wins_on_reversed_land():
    table = build_arrival(REVERSED, build_land(1, "E5"), hand="F4 W6")
    assert table.legal == {"pay", "attack F4"}
    with pytest.raises(IllegalMove, match="low numbers are strong"):
        table.play("attack W6")


def test_locked_land_rejects_stronger_meld_kind():
    table = build_arrival(LOCKED, build_land(1, "E1 A1", lock="pair"), hand="F9 W9 E9")
    with pytest.raises(IllegalMove, match="only pairs"):
        table.play("attack F9 W9 E9")


def test_lock_persists_after_catapult_shot():
    table = build_arrival(LOCKED, build_land(1, "E16", lock="pair"), hand="F1 W1 A3")
    assert table.legal == {"pay", "attack F1 W1"}


def test_a_count_lock_lets_a_run_of_two_beat_a_pair():
    table = build_arrival(
        LOCKED, build_land(1, "E9 A9", lock="pair"), hand="F1 F2 F3", lock="count"
    )
    assert table.legal == {"pay", "attack F1 F2", "attack F2 F3"}
    assert table.play("attack F1 F2", "yield").get_land(LOCKED)["lock"] == "pair"
