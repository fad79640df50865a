from random import Random

import pytest

from goldtower_engine import BadRules, Game, HouseRules, IllegalMove, SeededChance, Terrain
from tests.support.positions import (
    CATAPULT,
    GRASS,
    LOCKED,
    GameFixture,
    build_arrival,
    build_land,
    build_player,
)


@pytest.mark.parametrize(("seats", "cash"), [(2, 2000), (3, 2500), (4, 3000)])
def test_deal_sets_starting_cash_hands_and_decks(seats, cash):
    view = Game.deal(seats, SeededChance(b"seed")).view(0)
    assert {(p.money, p.hand_size, p.item_count, p.cell) for p in view.players} == {
        (cash, 10, 0, 0)
    }
    assert (view.deck_size, view.item_deck_size, view.to_act) == (80 - 10 * seats, 20, 0)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"start_money": 5000}, "below the goal"),
        ({"goal_money": 2000}, "2 players start with 2000"),
        ({"goal_money": 0}, "goal_money must be"),
        ({"board": (Terrain.TOWER,) * 7}, "8 to 64"),
        ({"board": (Terrain.TOWN,) * 8}, "cell 0"),
    ],
)
def test_invalid_house_rules_are_rejected(rules, reason):
    with pytest.raises(BadRules, match=reason):
        Game.deal(2, SeededChance(b"seed"), HouseRules(**rules))


def test_seeded_draws_follow_the_documented_derivation():
    # printf '\0\0\0\0\0\0\0\1' | openssl dgst -sha256 -hmac seed
    chance = SeededChance(b"seed", drawn=1)
    assert (
        f"{chance.draw_below(2**256):064x}"
        == "4257fc4ff5407fecedf41861d1452a741d0e0a567f16db8ae6d3f407bfa68abc"
    )
    assert chance.drawn == 2


def test_the_direction_is_asked_after_the_first_roll_only():
    table = GameFixture(build_player(direction=None), build_player(cell=8)).play("roll =2")
    assert table.legal == {"go cw", "go ccw"}
    table.play("go ccw", "pass", "roll =1", "pass", "roll =2")
    assert table.get_player(0)["cell"] == 20


@pytest.mark.parametrize(
    ("start", "cash", "cards", "items", "effects"),
    [(23, 2100, 1, 1, []), (7, 2000, 3, 0, ["dine-and-dash"]), (15, 2100, 2, 1, [])],
    ids=["tower", "castle", "colosseum"],
)
@pytest.mark.parametrize("roll", [1, 2], ids=["stopping", "passing"])
def test_landmark_rewards_player_who_stops_or_passes(start, cash, cards, items, effects, roll):
    walker = build_player(cell=start, effects="dine-and-dash toll-dodge")
    after = GameFixture(walker, item_deck="nitro snack").play(f"roll ={roll}").get_player(0)
    assert (after["money"], len(after["hand"]), len(after["items"])) == (cash, cards, items)
    assert after["effects"] == [*effects, "toll-dodge"]


@pytest.mark.parametrize(
    ("effects", "allowed", "refused"),
    [
        ("", "6", "7"),
        ("paralysis", "3", "4"),
        ("nitro", "6 6", "6"),
        ("nitro paralysis", "3 3", "3 4"),
        ("nitro one-step paralysis", "1", "2"),
    ],
)
def test_effects_determine_dice_count_and_faces(effects, allowed, refused):
    table = GameFixture(build_player(effects=effects))
    with pytest.raises(IllegalMove):
        table.play(f"roll ={refused}")
    after = table.play(f"roll ={allowed}").get_player(0)
    assert after["cell"] == sum(map(int, allowed.split()))
    assert "one-step" not in after["effects"]


def test_a_landmark_allows_one_edit_of_any_own_land():
    lands = {GRASS: build_land(0, "F5"), 4: build_land(1, "W1")}
    table = GameFixture(build_player("W5 E2", cell=7), lands=lands, deck="N1 N3 A1 A16").play(
        "roll =1"
    )
    assert table.legal == {"pass", "extend @2 W5", "replace @2 A1 N1"}
    assert table.play("replace @2 A1 N1").get_land(GRASS) == build_land(0, "A1 N1", buried="F5")
    assert table.waiting == (1, "start")


def test_engine_prompts_even_with_one_legal_move():
    assert build_arrival(GRASS).legal == {"pass"}


def test_the_first_claim_of_a_locked_land_sets_its_lock():
    table = build_arrival(LOCKED, hand="F3", items="wild").play("claim F3 *3")
    assert table.get_land(LOCKED) == build_land(0, "F3 *3", lock="pair")
    assert table.get_player(0)["items"] == []


def test_a_tucked_card_raises_the_toll_and_only_its_player_sees_it():
    table = build_arrival(GRASS, build_land(0, "F5", buried="A1"), hand="W2").play("tuck W2")
    own, other = (table.game.view(seat).lands[GRASS] for seat in (0, 1))
    assert (own.toll, own.buried_count, other.buried_count) == (300, 2, 2)
    assert [str(card) for card in own.buried_seen] == ["A1", "W2"]
    assert [str(card) for card in other.buried_seen] == ["A1"]


def test_a_catapult_is_loaded_on_one_stop_and_fired_on_another():
    lands = {LOCKED: build_land(1, "E1 A1", lock="pair")}
    table = GameFixture(build_player("W2", cell=2), build_player(cell=17), lands=lands).play(
        "roll =1", "pass"
    )
    assert (table.get_player(0)["cell"], table.legal) == (CATAPULT, {"pass", "load W2"})
    table.play(
        "load W2", "roll =1", "pass", "roll =6", "pass", "roll =1", "pass", "roll =1", "pass"
    )
    assert table.legal == {"pass", "fire @7"}
    assert table.play("fire @7").get_land(LOCKED) == build_land(
        1, "W2", buried="E1 A1", lock="pair"
    )
    assert table.get_player(0)["catapult"] is None


def test_wrong_phase_error_lists_allowed_verbs():
    with pytest.raises(IllegalMove, match="the claim phase takes pass or claim"):
        build_arrival(GRASS).play("pay")


def test_safe_move_is_default_verb_of_each_phase():
    table = GameFixture(build_player("F9", direction=None), lands={CATAPULT: build_land(1, "F1")})
    safe = []
    for line in ["roll =3", "go cw", "attack F9", "yield", "pass"]:
        safe.append(str(table.game.choose_safe_move(Random(0))))
        table.play(line)
    assert safe == ["roll", "go cw", "pay", "yield", "pass"]
