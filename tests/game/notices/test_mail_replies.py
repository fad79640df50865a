import pytest

from goldtower_game.notices.errors import (
    PermanentSendError,
    RecipientDeferredError,
    TransientSendError,
)
from goldtower_game.notices.smtp import classify_reply


@pytest.mark.parametrize(
    ("code", "reply", "expected"),
    [
        (554, b"5.7.1 <a@b.example>: Relay access denied", TransientSendError),
        (553, b"5.1.8 <a@b.example>: Sender address rejected", TransientSendError),
        (550, b"relay not permitted", TransientSendError),
        (451, b"4.3.0 Temporary lookup failure", TransientSendError),
        (450, b"4.1.2 <a@b.example>: Domain not found", RecipientDeferredError),
        (550, b"5.1.1 <a@b.example>: User unknown", PermanentSendError),
        (556, b"5.1.10 <a@b.example>: Domain does not accept mail", PermanentSendError),
    ],
)
def test_reply_is_classified_by_its_enhanced_status_code(code, reply, expected):
    error = classify_reply(code, reply)
    assert (type(error), str(code) in str(error), "@" in str(error)) == (expected, True, False)
