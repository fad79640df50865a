import json

import structlog

from tests.support.error_logs import ErrorLogs


def test_error_level_is_reported_whatever_the_message(tmp_path):
    entries = [
        {"level": "warning", "event": "call failed"},
        {"level": "error", "event": "a new wording"},
        {"level": "error", "event": "match failed", "match_id": "expected"},
    ]
    (path := tmp_path / "game.log").write_text("".join(f"{json.dumps(e)}\n" for e in entries))
    logs = ErrorLogs()
    logs.add_file(path)
    logs.allow(match_id="expected")
    assert logs.list_unexpected() == [entries[1]]


def test_error_from_an_in_process_service_is_reported():
    logs, log = ErrorLogs(), structlog.get_logger("goldtower_game")
    logs.allow(match_id="expected")
    with logs.capture_this_process():
        log.warning("redis was slow")
        log.error("match failed", match_id="expected")
        log.error("match failed", match_id="other")
    assert [entry["match_id"] for entry in logs.list_unexpected()] == ["other"]
