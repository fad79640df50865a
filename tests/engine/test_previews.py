"""Compares each move's preview with the result of playing the move in the real game."""

from collections import Counter
from random import Random

import pytest

from goldtower_engine import HouseRules, Item, Phase, RandomChance, Verb, events, previews
from goldtower_engine.previewing import LandPreview, Stop
from tests.support.positions import (
    GRASS,
    GameFixture,
    build_arrival,
    build_land,
    build_player,
    play_random_game,
)

RULES = [HouseRules(), HouseRules(start_money=300, goal_money=1500), HouseRules(declare_goal=True)]


def get_preview(table, text):
    view = table.game.view(table.game.to_act)
    return previews(view)[[str(move) for move in view.legal].index(text)]


def play_on_copy(game, move, chance):
    after = game.copy()
    return after, after.play(move, chance)


def summarize_lands(view):
    return {cell: (each.owner, each.toll, each.meld) for cell, each in view.lands.items()}


def check_stop(game, stop, seat):
    view = game.view(seat)
    cost = 0
    if view.phase is Phase.TOLL:
        move_events = play_on_copy(game, "pay", RandomChance(Random(0)))[1]
        cost = sum(each.amount for each in move_events if isinstance(each, events.Paid))
    assert (stop.cell, stop.toll) == (view.players[seat].cell, cost)
    assert stop.ends_game == bool(view.result)


def check_stake(game, stake, seat):
    """Make the challenger win the battle or janken, and assert that the land matches `stake`."""
    game, chance = game.copy(), RandomChance(Random(0))
    while game.view(seat).lands[stake.cell].owner != stake.owner:
        if game.phase is Phase.BATTLE:
            game.play("yield", chance)
            break
        snapshot = game.snapshot()
        snapshot["janken"]["first_throw"] = "paper" if snapshot["janken"]["first_throw"] else None
        game = game.from_snapshot(snapshot)
        game.play("throw paper" if game.to_act == stake.owner else "throw rock", chance)
    won = game.view(seat).lands[stake.cell]
    assert (won.owner, won.toll) == (stake.owner, stake.toll)


def check_preview(game, move, preview, chance):
    seat, before = game.to_act, game.view(game.to_act)
    if move.verb is Verb.THROW:
        return check_stake(game, preview.stake, seat)
    real, move_events = play_on_copy(game, move, chance)
    after = real.view(seat)
    if move.verb is Verb.ROLL:
        assert sum(each.chance for each in preview.stops) == pytest.approx(
            1 if preview.stops else 0
        )
        assert bool(preview.stops) == (after.phase is not Phase.DIRECTION)
        for stop in (each for each in preview.stops if each.cell == after.players[seat].cell):
            return check_stop(real, stop, seat)
        return None if not preview.stops else pytest.fail("it stopped elsewhere")

    cash = [new.money - old.money for old, new in zip(before.players, after.players, strict=True)]
    if (
        events.TurnStarted(after.turn) in move_events
        and Item.TRIBUTE in after.players[after.turn].effects
    ):
        cash[after.turn] -= 100
    assert (list(preview.cash), preview.result) == (cash, after.result)
    wilds = sum(card.is_wild for card in move.cards)
    assert len(after.hand) - len(before.hand) == preview.cards_gained - len(move.cards) + wilds
    assert len(after.items) - len(before.items) == preview.items_gained - wilds - bool(move.item)
    changed = dict(summarize_lands(after).items() - summarize_lands(before).items())
    if preview.land:
        cell, owner, toll, shot = preview.land
        assert summarize_lands(after)[cell][:2] == (owner, toll)
        assert shot is None or after.lands[cell].meld.cards == (shot,)
    assert list(changed) == ([preview.land.cell] if preview.land else [])
    affected_seats = [
        n
        for n, (old, new) in enumerate(zip(before.players, after.players, strict=True))
        if set(new.effects) - set(old.effects)
    ]
    assert affected_seats == ([] if preview.effect_on is None else [preview.effect_on])
    waived = [each.item for each in move_events if isinstance(each, events.TollWaived)]
    assert waived == ([preview.waived_by] if preview.waived_by else [])
    assert bool(preview.stake) == (
        after.phase is Phase.JANKEN or (after.phase is Phase.BATTLE and after.turn == seat)
    )
    if preview.stake:
        check_stake(real, preview.stake, seat)
    for stop in preview.stops:
        check_stop(real, stop, seat)
    return None


def test_every_preview_matches_move_result():
    rng, seen = Random(0), Counter()
    for seed in range(9):
        for game, chosen in play_random_game(seed, 2 + seed % 3, RULES[seed // 3 % 3]):
            view = game.view(game.to_act) if chosen else None
            pairs = list(zip(view.legal, previews(view), strict=True)) if view else []
            items = [each for each in pairs if each[0].item or each[0] == chosen]
            for move, preview in rng.sample(pairs, min(3, len(pairs))) + items[:8]:
                check_preview(game, move, preview, RandomChance(Random(rng.random())))
                seen[move.item or move.verb] += 1
    assert set(seen) >= {*Item, *Verb} - {Item.WILD, Verb.USE, Verb.RESIGN, Verb.DECLARE}


@pytest.mark.parametrize(
    ("effects", "cash", "waived_by"),
    [
        ("", (-200, 200), None),
        ("toll-dodge", (0, 0), Item.TOLL_DODGE),
        ("dine-and-dash toll-dodge", (0, 0), Item.DINE_AND_DASH),
    ],
)
def test_pay_preview_reports_toll_after_waivers(effects, cash, waived_by):
    preview = get_preview(build_arrival(GRASS, build_land(1, "E1 A1"), effects=effects), "pay")
    assert (preview.cash, preview.waived_by) == (cash, waived_by)


def test_tuck_preview_raises_toll_for_weak_card():
    table = build_arrival(GRASS, build_land(0, "E9 A9"), hand="F1")
    assert get_preview(table, "tuck F1").land == LandPreview(GRASS, owner=0, toll=300)


def test_battle_previews_report_contested_land():
    table = build_arrival(GRASS, build_land(1, "E1"), hand="F9 W9")
    lost = LandPreview(GRASS, owner=0, toll=300)
    assert get_preview(table, "attack F9 W9").stake == lost
    assert get_preview(table.play("attack F9 W9"), "yield").land == lost


def test_roll_preview_expires_lap_effect_at_tower():
    lands = {23: build_land(1, "E1"), 1: build_land(1, "E2")}
    table = GameFixture(build_player(cell=22, effects="dine-and-dash paralysis"), lands=lands)
    third = 1 / 3
    assert get_preview(table, "roll").stops == (
        Stop(23, third, 0, False),
        Stop(0, third, 0, False),
        Stop(1, third, 100, False),
    )


@pytest.mark.parametrize(
    ("move", "is_wasted"),
    [
        ("use nitro", True),
        ("use magic-hand p1", True),
        ("use soul-drake p1", True),
        ("use toys", False),
    ],
)
def test_item_without_effect_is_marked_wasted(move, is_wasted):
    own = build_player(items="magic-hand nitro soul-drake toys", effects="nitro")
    assert get_preview(GameFixture(own, build_player(money=0)), move).is_wasted == is_wasted


def test_declare_preview_includes_result():
    table = GameFixture(build_player(money=5000), declare_goal=True)
    assert get_preview(table, "declare").result.places == (1, 2)
