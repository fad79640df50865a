import asyncio
import unicodedata
from itertools import combinations

import pytest

from goldtower_game.accounts.codes import generate_code, normalize_code
from goldtower_game.accounts.names import check_not_reserved, check_single_script, normalize_name
from goldtower_game.accounts.passwords import Passwords
from goldtower_game.contract.errors import RequestError
from goldtower_game.rpc.requests import parse_room_code
from goldtower_game.sql.name_keys import compute_name_key, compute_skeletons


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tower", "ｔＯＷＥＲ"),
        ("ガー", "ｶﾞｰ"),
        ("Straße", "STRASSE"),
        ("塔 主", "塔\u3000\u3164主\ufe00"),
    ],
)
def test_equivalent_names_share_a_key(one, other):
    assert compute_name_key(normalize_name(one)) == compute_name_key(normalize_name(other))


@pytest.mark.parametrize(
    "name", ["a\nb", "a\tb", "a\0", "\u202etower", "a\u200bb", "a\u2066b", "a\u200db"]
)
def test_name_rejects_control_and_direction_characters(name):
    with pytest.raises(RequestError, match="control or direction"):
        normalize_name(name)


def are_confusable(one, other):
    return any(
        a == b for a, b in zip(compute_skeletons(one), compute_skeletons(other), strict=True)
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Alice", "\u0410lice"),
        ("Alice", "\u0410LICE"),
        ("Alice", "AIice"),
        ("Bob", "\u0412\u043eb"),
        ("Bob", "B0b"),
        ("cop", "\u0441\u043e\u0440"),
        ("タワー", "タワ\u4e00"),
        ("カード", "\u529bード"),
        ("ロボ", "\u53e3ボ"),
        ("ヘビ", "\u3078ビ"),
        ("👩\u200d💻", "👩💻"),
    ],
)
def test_confusable_names_share_a_skeleton(one, other):
    assert are_confusable(one, other)


ORDINARY_NAMES = [
    *["Alice", "Alicia", "Zoë", "Zoe", "Bob", "Bob (Tokyo)", "Guest of honour", "Robot 2", "Ωmega"],
    *[
        "Иван",
        "Σοφία",
        "שרה",
        "محمد",
        "می\u200cخواهم",
        "अनिल",
        "สมชาย",
        "김민수",
        "王小明",
        "Nguyễn",
    ],
    *["タワー王 Taro3", "たわー", "パン", "バン", "ハン", "(´・ω・`)", "Ivan Иванов"],
    *[
        "👩\u200d💻",
        "🏳\ufe0f\u200d🌈",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ],
]


def test_ordinary_names_are_allowed_and_distinct():
    names = [normalize_name(name) for name in ORDINARY_NAMES]
    for name in names:
        check_not_reserved(name)
        check_single_script(name)
    assert [pair for pair in combinations(names, 2) if are_confusable(*pair)] == []


@pytest.mark.parametrize(
    "name",
    [
        *[
            "Bob (guest)",
            "Bob [GUEST]",
            "Bob (gu\u0435st)",
            "ボブ（ゲスト）",
            "Guest 8d02",
            "ゲスト 8d02",
        ],
        *["ふつうのボット", "つよいボット2", "[Normal bot]", "N\u043ermal bot 3", "You", "あなた"],
        *["Deleted player", "削除されたプレイヤー"],
    ],
)
def test_seat_labels_are_reserved_names(name):
    with pytest.raises(RequestError, match="reserved"):
        check_not_reserved(normalize_name(name))


def test_mixed_script_word_is_rejected():
    with pytest.raises(RequestError, match="cannot mix"):
        check_single_script("\u0410lice")


MARKS = "a" + "\u0301" * 4000 + "\u0316" * 4000


@pytest.mark.parametrize(
    "read",
    [normalize_name, parse_room_code, lambda text: asyncio.run(Passwords(None).hash(text, ""))],
)
def test_long_text_is_rejected_before_normalization(read, monkeypatch):
    lengths, normalize = [0], unicodedata.normalize
    monkeypatch.setattr(
        unicodedata,
        "normalize",
        lambda form, text: lengths.append(len(text)) or normalize(form, text),
    )
    with pytest.raises(RequestError, match="characters"):
        read(MARKS)
    assert max(lengths) == 0


def test_invisible_name_normalizes_to_empty():
    assert normalize_name("\u3164 \u2800") == ""


def test_room_code_input_is_normalized():
    assert normalize_code(" ａｂ１-o l0 ") == "AB1010"
    assert all(
        normalize_code(code.lower()) == code for code in (generate_code(6) for _ in range(100))
    )
