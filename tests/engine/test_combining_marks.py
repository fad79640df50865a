"""Unicode normalization sorts a run of combining marks in quadratic time, so runs are bounded."""

import json
import sys
import unicodedata
from contextlib import suppress
from itertools import groupby

import pytest

from goldtower_engine import GameError, Record, parse_card, parse_move
from goldtower_engine.records.verification import verify_record
from goldtower_engine.text import normalize_text
from tests.support.positions import build_record_json

MARKS = "a" + "\u0301" * 2000 + "\u0316" * 2000
MAX_RUN_LENGTH = 64  # 30 characters of up to two marks each, plus the base letter's marks.
_normalize = unicodedata.normalize


def flag_combining_marks(text):
    """Return whether each character of the decomposed `text` is a combining mark."""
    return [bool(unicodedata.combining(part)) for each in text for part in _normalize("NFKD", each)]


@pytest.fixture
def runs(monkeypatch):
    """The length of each run of combining marks passed to `unicodedata.normalize`."""
    lengths = [0]

    def normalize_and_count(form, text):
        lengths.extend(
            len([*run]) for is_mark, run in groupby(flag_combining_marks(text)) if is_mark
        )
        return _normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", normalize_and_count)
    return lengths


def test_long_run_of_any_mark_is_normalized_in_chunks(runs):
    kinds = [each for each in map(chr, range(sys.maxunicode + 1)) if flag_combining_marks(each)[0]]
    assert {"\u0301", "\u0f73", "ﾞ"} <= set(kinds)
    for mark in kinds:
        normalize_text("ǖ" + mark * 100)
    assert 0 < max(runs) <= MAX_RUN_LENGTH


@pytest.mark.parametrize("text", ["ｶﾞｲﾄﾞ" * 40, "e\u0301\u0323" * 40, "한국어" * 40, "！" * 100])
def test_ordinary_text_matches_standard_nfkc(text):
    assert normalize_text(text) == _normalize("NFKC", text)


def generate_variants_with_marks(value):
    """Yield copies of a JSON value, with `MARKS` substituted for each key and value in turn."""
    yield MARKS
    if isinstance(value, dict):
        yield value | {MARKS: 0}
        for key in value:
            yield from (value | {key: each} for each in generate_variants_with_marks(value[key]))
    elif isinstance(value, list) and value:
        yield from ([each, *value[1:]] for each in generate_variants_with_marks(value[0]))


def test_record_and_move_parsers_bound_mark_run_length(runs):
    valid_record = build_record_json(moves=["roll =2"], goal_money=6000) | {
        "seed": "00",
        "seed_hash": "00",
    }
    documents = [
        json.dumps(each, ensure_ascii=False) for each in generate_variants_with_marks(valid_record)
    ]
    for document in [MARKS, *documents]:
        with suppress(GameError):
            read = Record.parse(document)
            list(read.replay())
            verify_record(read)
    for parse in (parse_move, parse_card):
        with suppress(GameError):
            parse(MARKS[:200])
    assert 0 < max(runs) <= MAX_RUN_LENGTH
