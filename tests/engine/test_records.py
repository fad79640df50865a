import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldtower_engine import BadRecord, Record
from tests.support.keyboards import to_full_width
from tests.support.positions import build_land, build_player, build_record_json


def build_sample_record():
    return build_record_json(
        build_player("F3 W3", "technician wild", direction=None),
        build_player("E5", "nitro", cell=7),
        lands={7: build_land(1, "E1 A1", lock="pair")},
        deck="A9 N2",
        moves=["use technician p1 =E5 nitro", "roll =4", "go cw", "claim F3 W3 *3"],
        goal_money=4000,
    )


def replay_to_end(data):
    *_, (game, _) = Record.parse(data).replay()
    return game.snapshot()


TEXT = json.dumps({**build_sample_record(), "names": ["塔", "城"]}, indent=1, ensure_ascii=False)
WIDE_MOVES = json.dumps(
    {
        **build_sample_record(),
        "moves": [to_full_width(move) for move in build_sample_record()["moves"]],
    }
)
ENCODED_VARIANTS = {
    **{name: TEXT.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp932"]},
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "capitals": TEXT.upper().encode(),
    "small letters": TEXT.lower().encode(),
    "full-width moves": WIDE_MOVES.encode(),
    "full-width throughout": to_full_width(TEXT).replace(" ", "\u3000").encode("utf-16"),
    "full-width with no BOM": to_full_width(TEXT).encode("utf-16-le"),
    "an extra key's own keys": TEXT.replace(
        '"names"', '"times": {"A": 1, "a": 2}, "names"'
    ).encode(),
    "numbers as text": TEXT.replace("2000", '"２０００"').encode(),
}


@pytest.mark.parametrize("data", ENCODED_VARIANTS.values(), ids=ENCODED_VARIANTS)
def test_record_parses_in_any_encoding_case_or_width(data):
    assert replay_to_end(data) == replay_to_end(TEXT)
    assert replay_to_end(data)["position"]["lands"]["4"]["meld"] == ["F3", "W3", "*3"]


def test_extra_keys_are_kept():
    assert Record.parse(Record.parse(TEXT).to_json()).extras == {"names": ["塔", "城"]}


def build_modified_record(path, value):
    document = node = build_sample_record()
    *parents, last = [int(key) if key.isdigit() and key != "7" else key for key in path.split(".")]
    for key in parents:
        node = node[key]
    if value is ...:
        del node[last]
    else:
        node[last] = value
    return json.dumps(document)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", 2, "format: this version reads records of format 1"),
        ("moves", ..., "the key 'moves' is missing"),
        ("rules.goal", 1, "rules.goal: this is not a house rule"),
        ("rules.start_money", 4000, "rules: start_money must be"),
        ("rules.board", ["town"] * 8, "rules: cell 0"),
        ("rules.declare_goal", "yes", "rules.declare_goal: expected true or false"),
        ("position.turn", 2, "position.turn: expected a whole number from 0 to 1"),
        ("position.deck", [], "position.deck: the deck is empty, so the game is already over"),
        ("position.deck", ["E5"], "hand[0]: E5 appears twice: it is also at position.deck[0]"),
        ("position.deck", ["*5"], "position.deck[0]: a wild is kept among the items"),
        ("position.item_deck", ["wild", "wild"], "items[1]: one wild too many"),
        ("position.blessed", 3, "position.blessed: only a claimed land"),
        ("position.players", [build_player()], "2 to 4 players, not 1"),
        ("position.players.0.money", 4000, "players[0].money: this reaches the goal"),
        ("position.players.0.money", -100, "players[0].money: expected a whole number"),
        ("position.players.0.money", True, "players[0].money: expected a whole number"),
        ("position.players.0.cell", 24, "players[0].cell: expected a whole number from 0 to 23"),
        ("position.players.0.effects", ["snack"], "effects[0]: snack gives no lasting effect"),
        ("position.players.0.catapult", "*", "catapult: a face-up wild needs its number"),
        ("position.lands", {"8": build_land(0, "F1")}, "lands.8: the castle is a landmark"),
        ("position.lands", {"1": build_land(0, "F1", lock="single")}, "which has no lock"),
        ("position.lands.7.lock", None, "lands.7.lock: a claimed locked land needs"),
        ("position.lands.7.lock", "triple", "a pair cannot lie on a triple lock"),
        ("position.lands.7.meld", ["F1", "W2"], "lands.7.meld: F1 W2 is no meld"),
        ("moves.0", "use technician p1 =F9 nitro", "the victim has no F9"),
        ("moves.0", "use technician p1", "a theft needs what was stolen"),
        ("moves.1", "roll", "moves[1] (move 2, 'roll'): a roll needs its dice"),
        ("moves.1", "roll =0", "this die shows 1 to 6"),
        ("moves.2", "go cw =1", "chance has no part in 'go cw'"),
        ("moves.3", "claim F9", "moves[3] (move 4, 'claim F9'): your hand has no F9"),
        ("moves.3", 5, "moves[3]: expected text"),
    ],
)
def test_invalid_record_error_gives_path_and_reason(path, value, message):
    with pytest.raises(BadRecord) as rejection:
        replay_to_end(build_modified_record(path, value))
    assert message in str(rejection.value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b'{"format": 1,\n oops', "line 2, column 2: this is not JSON"),
        (b'{"A": NULL,\n "B" 1}', "line 2, column 6: this is not JSON"),
        (b'{"moves": [], "moves": []}', "appears twice"),
        (b"[]", "expected an object"),
        (b"[" * 100_000, "nested too deeply"),
        (b"9" * 10_000, "too many digits"),
        (b" " * 2_000_000, "at most 1048576 bytes"),
        (b'{"moves": [], "MOVES": []}', "appears twice"),
        (b"\xff\xfe\x00", "not text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_malformed_file_error_gives_reason(data, message):
    with pytest.raises(BadRecord, match=message):
        Record.parse(data)


PATHS = ["rules", "rules.board", "position", "position.lands", "position.lands.7", "moves.1"]
PATHS += [f"position.players.1.{key}" for key in build_player()]
PATHS += [f"position.lands.7.{key}" for key in build_land(0, "")]
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(st.sampled_from(PATHS), json_values)
def test_any_field_value_replays_or_raises_printable_error(path, value):
    try:
        output = replay_to_end(build_modified_record(path, value))["phase"]
    except BadRecord as rejection:
        output = str(rejection)
    assert output.isprintable()
