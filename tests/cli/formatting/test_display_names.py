"""Display names distinguish accounts, guests and built-in bots, whatever names are chosen."""

import json

import pytest
from rich.cells import cell_len

from goldtower_cli.formatting.display_names import (
    PlayerKind,
    fit_name,
    format_name,
    format_table_names,
)
from goldtower_cli.records.loading import extract_seat_names
from goldtower_engine import Record
from tests.support.positions import build_record_json

ACCOUNT, GUEST, BOT, BOT_ACCOUNT, DELETED = PlayerKind


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("Alice", ACCOUNT, "Alice"),
        ("Alice", GUEST, "Alice (guest)"),
        ("Normal bot 2", BOT, "[Normal bot 2]"),
        ("Alice", BOT_ACCOUNT, "Alice (bot)"),
        ("Alice (bot)", ACCOUNT, '"Alice (bot)"'),
        ("Normal bot", GUEST, "Normal bot (guest)"),
        ("Deleted player", DELETED, "[Deleted player]"),
        ("Bob (guest)", ACCOUNT, '"Bob (guest)"'),
        ("Bob（ゲスト）", ACCOUNT, '"Bob（ゲスト）"'),
        ("Bob (guest)\u3164\u200d.", ACCOUNT, '"Bob (guest)\u3164\u200d."'),
        ('"Bob (guest)"', ACCOUNT, '""Bob (guest)""'),
        ("[Normal bot]", ACCOUNT, '"[Normal bot]"'),
        ("【名人】", GUEST, '"【名人】" (guest)'),
        ("[red]South", ACCOUNT, "[red]South"),
        ("You", ACCOUNT, '"You"'),
        ("שרה", GUEST, "\u2068שרה\u2069 (guest)"),
        ("علی\u200cرضا", ACCOUNT, "\u2068علی\u200cرضا\u2069"),
        ("👩\u200d🚀", ACCOUNT, "👩\u200d🚀"),
        ("a\u2069\u202e\x1bb", ACCOUNT, "a\ufffd\ufffd\ufffdb"),
    ],
    ids=ascii,
)
def test_display_name_includes_kind_marker(name, kind, expected):
    assert format_name(name, kind) == expected


def test_confusable_names_at_one_table_are_numbered():
    seats = [("Sam", GUEST), ("Sam", ACCOUNT), ("SAM", GUEST), ("Sam (1)", GUEST)]
    assert format_table_names(seats) == [
        "Sam (1) (guest)",
        "Sam",
        "SAM (2) (guest)",
        '"Sam (1)" (guest)',
    ]
    cyrillic = "\u0405\u0430m"
    assert format_table_names([("Sam", GUEST), (cyrillic, GUEST)])[1] == f"{cyrillic} (2) (guest)"
    deleted_names = format_table_names([("Deleted player", DELETED)] * 2)
    assert deleted_names == ["[Deleted player] (1)", "[Deleted player] (2)"]


@pytest.mark.parametrize(
    ("display_name", "expected"),
    [
        (format_name("North of the long wall", GUEST), "North o… (guest)"),
        (format_name("North of the long wall", GUEST, 2), "Nor… (2) (guest)"),
        (format_name("North of the wall (guest)", ACCOUNT), '"North of the …"'),
        (format_name("Deleted player", DELETED, 1), "[Deleted p…] (1)"),
        (format_name("אבגדהוזחטיכל", GUEST), "\u2068אבגדהוז…\u2069 (guest)"),
    ],
    ids=ascii,
)
def test_truncated_name_keeps_its_markers(display_name, expected):
    assert (fit_name(display_name, 16), cell_len(expected)) == (expected, 16)


@pytest.mark.parametrize(
    ("players", "expected"),
    [
        ([{"name": "Sam", "kind": "guest"}] * 2, ["Sam (1) (guest)", "Sam (2) (guest)"]),
        ([{"name": "A", "kind": "account"}, {"name": "A", "kind": ["odd"]}], ["A (1)", "A (2)"]),
        (
            [{"id": "bot-1", "name": "Hard bot"}, {"id": "8d02ff", "name": "Guest 8d02"}],
            ["[Hard bot]", "Guest 8d02 (guest)"],
        ),
        ([{"name": "Deleted player"}, {"name": "Hard bot"}], ["[Deleted player]", "Hard bot"]),
        ([{"name": "Alone"}], ["p0", "p1"]),
    ],
)
def test_seat_names_are_read_from_records_with_or_without_kinds(players, expected):
    assert (
        extract_seat_names(Record.parse(json.dumps(build_record_json() | {"players": players})))
        == expected
    )
