"""Correspondence play without a server: flags, durations and match id parsing."""

import pytest
from typer.testing import CliRunner

from goldtower_cli.main import app
from goldtower_cli.terminal.rendering.clock import (
    NARRATION_TIME_FRACTION,
    TimeLeft,
    format_duration,
)
from goldtower_cli.terminal.session.my_matches import parse_match_id

DAY = 86400


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("play --new-room --turn-days 0", "value for '--turn-days'"),
        ("play --new-room --turn-days 15", "value for '--turn-days'"),
        ("play --new-room --turn-days 1 --reserve-days 31", "value for '--reserve-days'"),
        ("play --new-room --reserve-days 1", "--reserve-days needs --turn-days"),
        ("play --new-room --turn-days 1 --reserve-seconds 0", "choose one clock"),
        ("tournament create Cup --turn-days 1 --turn-seconds 5", "choose one clock"),
        ("play --turn-days 1", "only --new-room"),
        ("play --match 4f --queue", "choose one of"),
        ("play --match=", "--match needs"),
        ("account mail --on --off", "choose one of"),
        ("account mail a@example.com --erase", "takes no address"),
    ],
)
def test_invalid_flag_is_rejected_before_any_rpc(line, expected_message, tmp_path):
    variables = {"GOLDTOWER_SERVER": f"unix:{tmp_path}/none", "XDG_DATA_HOME": str(tmp_path)}
    result = CliRunner().invoke(app, line.split(), env=variables | {"COLUMNS": "200"})
    assert (result.exit_code, expected_message in result.output) == (2, True), result.output


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (3 * DAY, "3 d"),
        (3 * DAY - 1, "2 d 23 h"),
        (DAY + 59 * 60, "1 d"),
        (3661, "1 h 1 min"),
        (61, "1 min"),
        (0, "0 s"),
    ],
)
def test_duration_is_formatted_in_at_most_two_units(seconds, expected):
    assert format_duration(seconds) == expected


def test_correspondence_clock_limits_pauses_only_when_low():
    late, last = (TimeLeft(base, 0, per_decision=DAY, in_days=True) for base in (600, 5))
    assert (
        late.compute_pause_budget(NARRATION_TIME_FRACTION) > 60,
        last.compute_pause_budget(NARRATION_TIME_FRACTION),
    ) == (True, 0)
    assert str(TimeLeft(DAY, 7 * DAY, DAY, in_days=True)) == "1 d + 7 d reserve"


@pytest.mark.parametrize(
    ("user_input", "expected"),
    [
        (" ４Ｆ２a\r\n", "4f2a"),
        ("<https://play.example/#/match/4F2A/>", "4f2a"),
        ("https://play.example/#/room/K7XQ2M", ""),
        ("f" * 21, ""),
    ],
)
def test_match_id_is_parsed_from_typed_or_pasted_input(user_input, expected):
    assert parse_match_id(user_input) == expected
