"""The message catalogues are complete in every language."""

import re
from pathlib import Path

import pytest

import goldtower_cli
from goldtower.v1.errors_pb2 import ErrorReason
from goldtower.v1.events_pb2 import Event
from goldtower.v1.manners_pb2 import Phrase
from goldtower.v1.matches_pb2 import Mode
from goldtower.v1.players_pb2 import RatingLimit
from goldtower.v1.tournaments_pb2 import EntrantStatus
from goldtower_engine import Direction, Element, Ending, Item, MeldKind, Phase, Terrain, Throw, Verb
from goldtower_i18n import LANGUAGES, load_catalogue, translate
from goldtower_web.site import STATIC

SOURCES = {
    "page": [*STATIC.rglob("*.js")],
    "terminal": [*Path(goldtower_cli.__file__).parent.rglob("*.py")],
}
# The terminal's English shows what is typed, or the server's own words, where others add a name.
KEYS_WITH_DIFFERENT_PARAMETERS = {"term", "refused", "failure", "guide.item_note", "menu.throw"}


def list_enum_names(enum, prefix):
    names = (name for name, number in enum.items() if number)
    return [name.removeprefix(prefix).lower().replace("_", "-") for name in names]


def extract_parameters(text):
    return set(re.findall(r"\{(\w+)\}", text))


@pytest.mark.parametrize("part", SOURCES)
@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_text_is_translated_with_the_same_parameters(language, part):
    english, other = load_catalogue("en", part), load_catalogue(language, part)
    assert other.keys() == {key for key in english if not key.endswith("_one")}
    for key in other.keys() - KEYS_WITH_DIFFERENT_PARAMETERS:
        assert extract_parameters(other[key]) == extract_parameters(english[key]), key
        has_words = re.search("[a-z]{4}", re.sub(r"\{\w+\}", "", english[key]))
        assert other[key], key
        assert other[key] != english[key] or not has_words, key


@pytest.mark.parametrize("part", SOURCES)
def test_every_key_used_in_code_exists(part):
    texts, code = load_catalogue("en", part), "".join(file.read_text() for file in SOURCES[part])
    tables = "|".join({key.partition(".")[0] for key in texts if "." in key})
    asked = re.findall(r"""\b(?:t|tr|phrase)\(\s*["']([\w.-]+)["']""", code)
    mentioned = re.findall(rf'(?<!el\()"((?:{tables})\.[\w-]+)"', code)
    assert len(asked) > 100
    assert not {*asked, *mentioned} - texts.keys()


@pytest.mark.parametrize(
    ("table", "nouns"),
    [
        *((table, Item) for table in ("item", "item_does")),
        *((table, Terrain) for table in ("terrain", "terrain_does")),
        ("meld", MeldKind),
        ("direction", Direction),
        ("throw", Throw),
        ("ending", Ending),
        ("rating_note", list_enum_names(RatingLimit, "RATING_LIMIT_")),
        ("mode", list_enum_names(Mode, "MODE_")),
        ("entrant", list_enum_names(EntrantStatus, "ENTRANT_STATUS_")),
        ("phrase", list_enum_names(Phrase, "PHRASE_")),
        ("element", [each.name.lower() for each in Element]),
        ("phase", set(Phase) - {Phase.OVER}),
        ("verb", set(Verb) - {Verb.GO, Verb.THROW, Verb.RESIGN}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_game_term_has_a_text(table, nouns):
    assert not {f"{table}.{noun}" for noun in nouns} - load_catalogue("en", "page").keys()


def test_every_error_reason_has_a_text_or_uses_the_server_message():
    reasons = {name.removeprefix("ERROR_REASON_") for name, number in ErrorReason.items() if number}
    texts = load_catalogue("en", "page")
    assert {
        each for each in reasons if not {f"refusal.{each}", f"invalid.{each}"} & texts.keys()
    } == {
        *("TOKEN_EXPIRED", "STALE_DECISION", "RESIGNED", "MATCH_OVER"),
        *("PLAYERS_ONLY", "NOT_OFFERED", "WRONG_RECOVERY_CODE", "BAD_LINK"),
    }


def test_page_narrates_every_event_kind():
    narrated = re.findall(r"(?m)^  (\w+): \(", (STATIC / "js/match/narration.js").read_text())
    assert set(Event.DESCRIPTOR.fields_by_name) - set(narrated) == {
        "effect_started"
    }  # Its item is told.


def test_every_item_has_an_icon():
    assert set(Item) <= set(re.findall('id="(.*?)"', (STATIC / "art/icons.svg").read_text()))


def test_translate_handles_plurals_and_does_not_interpolate_values():
    texts = load_catalogue("en", "page")
    assert [translate(texts, "card_count", count=n) for n in (1, 2)] == ["1 card", "2 cards"]
    assert translate(texts, "event.turn", name="{name}") == "Turn: {name}"
