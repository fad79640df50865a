"""What a handler sees of its call, whichever transport carries it."""

from collections.abc import Mapping
from typing import Protocol

from goldtower_encoding.wire import Encoded
from goldtower_game.limits.addresses import Peer


class CallerDisconnectedError(Exception):
    """The call's connection is gone, so no status can be sent."""


class CallContext(Protocol):
    """One call. `read` and `write` may raise `CallerDisconnectedError`."""

    @property
    def metadata(self) -> Mapping[str, str]:
        """The request's metadata, with names in lower case."""

    @property
    def peer(self) -> Peer:
        """The caller's address, behind any trusted proxies."""

    async def read(self) -> Encoded | None:
        """Return the next request, or None after the client half-closes."""

    async def write(self, response: Encoded) -> None:
        """Send one response of a stream. It blocks while the client's buffer is full."""
