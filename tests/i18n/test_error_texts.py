"""Every error message of the engine, the SDK and the server has a translation."""

import errno
import json
import os
import re
import tomllib
from pathlib import Path

import grpc
import pytest

from goldtower_engine import BadRecord, IllegalMove, Item, Record, Unreadable, Verb, parse_move
from goldtower_engine.actions.meld_comparison import _PLURALS
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.phases import PHASES
from goldtower_game.contract.errors import build_limit_error
from goldtower_i18n import LANGUAGES, build_public_catalogue, translate_error
from goldtower_sdk.errors import ServiceError, build_template_metadata
from tests.support.messages import MessageScanner
from tests.support.positions import (
    GameFixture,
    build_arrival,
    build_land,
    build_player,
    build_record_json,
)

ROOT = Path(__file__).parents[2]
PACKAGES = ("libs/engine", "libs/sdk", "services/game", "services/web")
SOURCES = [MessageScanner(ROOT / package) for package in PACKAGES]

FILE_ERRNO_NAMES = "ENOENT EACCES EISDIR ENOTDIR EEXIST ENAMETOOLONG EROFS ENOSPC"
INVALID_JSON = ["[", "{1", '{"a"', "[1 2", "1 2", '"', r'"\x"', r'"\u12"']


def get_json_error_message(text):
    with pytest.raises(json.JSONDecodeError) as raised:
        json.loads(text)
    return raised.value.msg


def list_move_placeholders():
    """Yield the placeholders, such as CARDS, in each move's usage text."""
    for text in (*Verb, *(f"use {item}" for item in Item)):
        try:
            parse_move(text)
        except Unreadable as error:
            if parts := error.wording.parameters.get("parts"):
                yield parts


# Phrases that are generated at run time, or that come from outside `PACKAGES`.
OTHER_PHRASES = {
    *(f"the {phase} phase" for phase in PHASES),
    *(" or ".join(verbs) for verbs in PHASES.values() if len(verbs) > 1),
    *list_move_placeholders(),
    *_PLURALS.values(),
    *(os.strerror(getattr(errno, name)) for name in FILE_ERRNO_NAMES.split()),
    *map(get_json_error_message, INVALID_JSON),
    *(f"Illegal trailing comma before end of {what}" for what in ("object", "array")),  # From 3.13.
    "a terrain",
}


def extract_parameter_names(text):
    return set(re.findall(r"\{(\w+)\}", text))


def test_every_message_has_an_id():
    for source in SOURCES:
        assert source.texts | source.built == set(), "use a MessageTemplate"


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_message_is_translated_with_same_parameters_and_no_entry_is_unused(language):
    directory = ROOT / "libs/i18n/goldtower_i18n"
    english, translated = (
        tomllib.loads((directory / each / "errors.toml").read_text("utf-8"))
        for each in ("en", language)
    )
    assert set(translated["messages"]) == set(english["messages"])
    assert set(translated["phrases"]) == OTHER_PHRASES
    for message_id, translation in translated["messages"].items():
        names = extract_parameter_names(english["messages"][message_id])
        assert extract_parameter_names(translation) == names, message_id
        assert not translation.format_map(dict.fromkeys(names, "")).isascii(), message_id


def test_reworded_message_keeps_its_translation():
    assert (
        translate_error("ja", MessageTemplate("game_over", "reworded")) == "ゲームは終了しています"
    )


def test_public_catalogue_has_each_translation_by_id_and_by_english_text():
    catalogue = build_public_catalogue("ja")
    assert (
        catalogue["errors_by_id"]["name_too_long"]
        == catalogue["errors"]["a name has at most {maximum} characters"]
    )


def test_move_verbs_are_not_translated():
    assert {translate_error("ja", verb) for verb in Verb} == {None}


@pytest.mark.parametrize(
    ("table", "move", "japanese"),
    [
        (GameFixture(), "use nitro", "「ニトロドライブ」を持っていません"),
        (
            build_arrival(2, hand="F3"),
            "pay",
            "その手は今は使えません（pay）。空き地で使えるのは pass か claim です",
        ),
        (
            build_arrival(5, build_land(1, "E1"), hand="F9"),
            "attack F9",
            "逆転の土地では小さい数字が強いため、F9（１枚）では E1（１枚）に勝てません",
        ),
    ],
)
def test_parameters_are_translated(table, move, japanese):
    with pytest.raises(IllegalMove) as raised:
        table.play(move)
    assert translate_error("ja", raised.value.wording) == japanese


def test_record_error_location_is_translated():
    with pytest.raises(BadRecord) as raised:
        list(
            Record.parse(json.dumps(build_record_json(build_player(), moves=["roll =7"]))).replay()
        )
    assert translate_error("ja", raised.value.wording) == (
        "moves[0]（1手目、'roll =7'）：このサイコロの出目は 1～6 で、'7' は出ません"
    )


def test_nested_parameter_is_translated_after_serialization():
    rule = MessageTemplate("call_limit", "a reworded limit of {maximum}", maximum=50)
    message = build_limit_error("calls_per_second", rule, wait_ms=1500).message
    error = ServiceError(
        grpc.StatusCode.UNKNOWN, str(message), "", build_template_metadata(message)
    )
    assert translate_error("ja", error.wording) == (
        "操作は1秒に50回までです。2秒後にもう一度お試しください"
    )
