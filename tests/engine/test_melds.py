from itertools import combinations, combinations_with_replacement, pairwise

import pytest

from goldtower_engine import IllegalMove, Meld, Terrain, parse_card
from goldtower_engine.cards import DECLARED_WILDS
from goldtower_engine.hands import list_added_cards, list_extensions, list_melds


def parse_cards(text):
    return sorted(parse_card(word) for word in text.split())


def parse_meld(text):
    return Meld.of(parse_cards(text))


WEAK_TO_STRONG = {
    "single": "F16",
    "pair": "F15 W15",
    "run2": "F13 F14",
    "triple": "F12 W12 E12",
    "run3": "F9 F10 F11",
    "quad": "F8 W8 E8 A8",
    "run4": "F4 F5 F6 F7",
    "five": "F3 W3 E3 A3 *3",
    "run5": "W2 W3 W4 W5 W6",
    "run6": "E1 E2 *3 E4 E5 E6",
}


@pytest.mark.parametrize("terrain", [Terrain.TOWN, Terrain.REVERSED])
def test_a_stronger_kind_wins_on_any_land(terrain):
    assert {parse_meld(text).kind: text for text in WEAK_TO_STRONG.values()} == WEAK_TO_STRONG
    for weak, strong in pairwise(map(parse_meld, WEAK_TO_STRONG.values())):
        assert strong.beats(weak, terrain)
        assert not weak.beats(strong, terrain)


@pytest.mark.parametrize(
    ("strong", "weak", "terrain"),
    [
        ("F9", "F8", Terrain.TOWN),
        ("F8", "F9", Terrain.REVERSED),
        ("F1 F2", "W2 W3", Terrain.REVERSED),
        ("F16", "*16", Terrain.TOWN),
        ("*16", "F15", Terrain.TOWN),
        ("F1", "*1", Terrain.REVERSED),
        ("F7 *7", "*7 *7", Terrain.TOWN),
    ],
)
def test_within_a_kind_the_best_number_wins_then_fewer_wilds(strong, weak, terrain):
    assert parse_meld(strong).beats(parse_meld(weak), terrain)
    assert not parse_meld(weak).beats(parse_meld(strong), terrain)


def test_an_equal_meld_does_not_win():
    assert not parse_meld("F9").beats(parse_meld("W9"), Terrain.TOWN)


@pytest.mark.parametrize(
    "text",
    ["", "F1 F3", "F1 W2", "F16 F1", "F1 W1 F2", "F1 W1 E1 A1 N1 *1", "F1 F2 F3 F4 F5 F6 F7", "*"],
)
def test_invalid_meld_is_rejected(text):
    with pytest.raises(IllegalMove):
        parse_meld(text)


def generate_card_combinations(hand, wilds):
    for size in range(len(hand) + 1):
        for chosen in combinations(hand, size):
            for count in range(wilds + 1):
                for declared in combinations_with_replacement(DECLARED_WILDS, count):
                    yield tuple(sorted(chosen + declared))


def is_meld(chosen):
    try:
        return bool(Meld.of(chosen))
    except IllegalMove:
        return False


@pytest.mark.parametrize("wilds", [0, 1, 2])
@pytest.mark.parametrize("hand", ["", "F1 F2 F3 F5 F6 F7 W3", "F16 W16 E16 A16 N16 N15"])
def test_listed_melds_match_brute_force(hand, wilds):
    listed = list(list_melds(parse_cards(hand), wilds))
    assert sorted(each.cards for each in listed) == sorted(
        filter(is_meld, generate_card_combinations(parse_cards(hand), wilds))
    )
    assert all(each == Meld.of(each.cards) for each in listed)


@pytest.mark.parametrize(
    ("base", "wilds"), [("F4", 2), ("*4", 1), ("*4 *5", 0), ("F4 *5", 1), ("E4 *4", 1)]
)
def test_listed_extensions_match_brute_force(base, wilds):
    hand = parse_cards("F2 F3 F5 F6 W3 W4 A4")
    listed = sorted(
        list_added_cards(each, parse_meld(base))
        for each in list_extensions(parse_meld(base), hand, wilds)
    )
    choices = generate_card_combinations(hand, wilds)
    assert listed == sorted(add for add in choices if add and is_meld(add + parse_meld(base).cards))
