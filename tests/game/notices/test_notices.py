import pytest
from pydantic import ValidationError

from goldtower_backend.lineup import BotLevel, Player
from goldtower_backend.notices import Channel, StoredInbox, StoredNotice
from goldtower_game.matches.match import build_seats
from goldtower_game.notices.notice import Notice, NoticeKind, list_open_notices
from goldtower_game.notices.push_keys import is_listed
from goldtower_game.notices.timing import NoticeTiming
from goldtower_game.notices.translator import NoticeTranslator, PendingNotice
from goldtower_game.settings import NoticeSettings
from goldtower_i18n import LANGUAGES, load_catalogue
from tests.support.deployment import SECRET

DEFAULT_HOSTS = NoticeSettings.model_fields["push_hosts"].default
RIVALS = tuple(build_seats([Player("1", "{name}", guest=True)], [BotLevel.HARD]))
TOURNAMENT_KINDS = (NoticeKind.TOURNAMENT_SOON, NoticeKind.TOURNAMENT_ENDED)


@pytest.mark.parametrize(
    ("endpoint", "listed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a-b_c:APA91", True),
        ("https://updates.push.services.mozilla.com:443/wpush/v2/gAAA=", True),
        ("https://web.push.apple.com/QGu", True),
        ("https://wns2-sg2p.notify.windows.com/w/?token=BQ%2b%2f", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.other.example/a", False),
        ("https://fcm.googleapis.com@other.example/a", False),
        ("https://other.example\\@fcm.googleapis.com/a", False),
        ("https://other.example/.push.apple.com/a", False),
        ("https://notpush.apple.com/a", False),
        ("https://fcm.googleapis.com/a\n", False),
        ("https://fcm.googleapis.com/" + "a" * 2048, False),
    ],
    ids=lambda value: str(value)[:50],
)
def test_default_push_hosts_allow_only_browser_vendors(endpoint, listed):
    assert is_listed(endpoint, DEFAULT_HOSTS) == listed


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", [kind for kind in NoticeKind if kind not in TOURNAMENT_KINDS])
def test_every_notice_is_translated_and_names_are_not_interpolated(language, kind):
    translator, turn_id = (
        NoticeTranslator(language),
        "turn" if kind in ("your_turn", "time_short") else "",
    )
    notice = Notice(kind, "id", "", RIVALS, over_days=True, turn_id=turn_id)
    body = translator.format_body(PendingNotice(notice, time_left=50 * 3600_000 - 1))
    assert translator.quote_name("{name}") + translator("guest_mark") in body
    assert translator("bot.hard") in body
    assert ("49" in body, translator.format_title(notice).isascii()) == (
        bool(turn_id),
        language == "en",
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", TOURNAMENT_KINDS)
@pytest.mark.parametrize("place", [0, 7])
def test_tournament_name_is_not_interpolated(language, kind, place):
    translator = NoticeTranslator(language)
    notice = Notice(
        kind, "", "", (), False, place=place, tournament="id", tournament_name="{place}"
    )
    body = translator.format_body(PendingNotice(notice))
    assert translator.quote_name("{place}") in body
    assert ("7" in body) == (place == 7 and kind is NoticeKind.TOURNAMENT_ENDED)
    assert translator.format_title(notice).isascii() == (language == "en")


def test_notice_catalogues_have_the_same_keys():
    english = {key for key in load_catalogue("en", "notices") if not key.endswith("_one")}
    assert load_catalogue("ja", "notices").keys() == english


def test_newer_format_notice_is_skipped():
    known = Notice(NoticeKind.DROPPED, "id", "", (), over_days=False, id=3)
    texts = [known.to_json().replace('"dropped",', '"later",'), '{"format": 2}', known.to_json()]
    stored = [StoredNotice(id_, text) for id_, text in enumerate(texts, start=1)]
    assert list_open_notices(StoredInbox(0, 3, stored, {})) == [known]


def test_push_and_mail_delays_default_to_one_and_ten_minutes():
    settings = NoticeSettings(
        secret=SECRET, push_key=SECRET, smtp_url="smtp://localhost", public_url="http://localhost"
    )
    assert NoticeTiming.from_settings(settings) == NoticeTiming(
        {Channel.PUSH: 60_000, Channel.MAIL: 600_000}, 3600_000
    )


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"smtp_url": "smtp://localhost"}, "GOLDTOWER_PUBLIC_URL"),
        ({"smtp_url": "localhost:25", "public_url": "http://localhost"}, "smtp://HOST"),
        ({"public_url": "tower.example"}, "public_url"),
        ({"mail_from": "tower"}, "an address"),
        ({"push_key": "short"}, "32 random characters"),
        ({"push_hosts": "*"}, "push_hosts"),
    ],
)
def test_invalid_notice_setting_is_reported(given, expected):
    with pytest.raises(ValidationError, match=expected):
        NoticeSettings(secret=SECRET, **given)
