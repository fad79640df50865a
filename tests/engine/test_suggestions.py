import pytest

from goldtower_engine import parse_card
from goldtower_engine.suggestions import list_meld_kinds, suggest_melds
from tests.support.positions import GRASS, REVERSED, build_arrival


@pytest.mark.parametrize(
    ("picked", "kinds"),
    [
        ("F3 W3", ["pair"]),
        ("* * *", []),
        ("F3 *", ["pair", "run2"]),
        ("F3 F6 * *", ["run4"]),
        ("F3 W4", []),
        ("F3 F4 F5 F6 * *", ["run6"]),
        ("F3 F4 F5 F6 F7 * *", []),
    ],
)
def test_selection_lists_every_possible_meld_kind(picked, kinds):
    assert list_meld_kinds([*map(parse_card, picked.split())]) == kinds


@pytest.mark.parametrize(("cell", "single"), [(GRASS, "claim A9"), (REVERSED, "claim F3")])
def test_each_kind_is_suggested_once_and_wilds_come_last(cell, single):
    view = build_arrival(cell, hand="F3 W3 A9", items="wild").game.view(0)
    suggested = [str(view.legal[index]) for index in suggest_melds(view)]
    assert suggested[:3] == ["claim F3 W3", single, "claim F3 W3 *3"]
