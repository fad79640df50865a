"""Parsing a tournament's start time in the local time zone."""

import time
from datetime import UTC, datetime

import pytest

from goldtower_cli.formatting.start_time import format_local_time, parse_start_time

NOW = datetime(2027, 3, 13, 17, tzinfo=UTC)  # Noon in New York, the day before DST starts.


@pytest.fixture(autouse=True)
def new_york_time_zone():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("user_input", "expected"),
    [
        ("20:00", "2027-03-13 20:00 EST"),
        ("9:30", "2027-03-14 09:30 EDT"),
        (" ２０２７／４／１　８：０５ ", "2027-04-01 08:05 EDT"),
        ("2027-04-01T20:00+09:00", "2027-04-01 07:00 EDT"),
        ("2027-04-01 20:00 z", "2027-04-01 16:00 EDT"),
        ("2027-04-01T20:00:00-07:00", "2027-04-01 23:00 EDT"),
        ("2027-04-01 20:00 -07:00", "2027-04-01 23:00 EDT"),
        ("2027-04-01 20:00 UTC", "2027-04-01 16:00 EDT"),
        ("2027-04-01 20:00 GMT+9", "2027-04-01 07:00 EDT"),
        ("2027-11-07 01:30 EST", "2027-11-07 01:30 EST"),
        ("2027-11-07 01:30 EDT", "2027-11-07 01:30 EDT"),
        ("16:00 UTC", "2027-03-14 12:00 EDT"),
        ("8pm", "2027-03-13 20:00 EST"),
        ("12 a.m.", "2027-03-14 00:00 EST"),
        ("2027-04-01 12:15 PM", "2027-04-01 12:15 EDT"),
        ("20時", "2027-03-13 20:00 EST"),
        ("午後8時半", "2027-03-13 20:30 EST"),
        ("2027年4月1日 20時5分", "2027-04-01 20:05 EDT"),
        ("+1H 30m", "2027-03-13 13:30 EST"),
        ("2d", "2027-03-15 13:00 EDT"),
    ],
)
def test_start_time_is_parsed_and_formatted_in_local_zone(user_input, expected):
    assert format_local_time(parse_start_time(user_input, NOW)) == expected
    assert format_local_time(parse_start_time(expected, NOW)) == expected


@pytest.mark.parametrize(
    "user_input",
    [
        *("", "soon", "25:00", "2027-04-01", "2027-02-30 10:00", "2:30", "+99999999999d", "20"),
        *("2027-01-20 20:00-22:00", "2027-01-20 9:00-11:00", "2027-01-20 9:00 - 11:00"),
        *("2027-01-20T20:00-22:00", "20:00~22:00", "8-10pm", "13pm", "午後12時"),
        *("2027-04-01 20:00 JST", "2027-04-01 20:00 EST"),
    ],
)
def test_invalid_start_time_is_rejected(user_input):
    with pytest.raises(ValueError):  # noqa: PT011 (the command has one message for them all)
        parse_start_time(user_input, NOW)
