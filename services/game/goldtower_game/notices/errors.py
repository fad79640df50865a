"""Errors from a mail server or a push service. Their messages never name the recipient."""


class TransientSendError(Exception):
    """A retry may succeed, after the server recovers or the operator corrects a setting."""


class ThrottledError(TransientSendError):
    """The push service answered with a `Retry-After` header."""

    def __init__(self, message: str, delay_ms: int) -> None:
        super().__init__(message)
        self.delay_ms = delay_ms


class RecipientDeferredError(TransientSendError):
    """The mail server cannot resolve the address: most likely a typo, but perhaps a DNS outage."""


class PermanentSendError(Exception):
    """The server rejects this message, and a retry would fail too."""


class SubscriptionGoneError(PermanentSendError):
    """The push subscription has expired or was removed."""
