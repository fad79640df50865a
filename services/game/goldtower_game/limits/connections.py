"""The limits on long-lived HTTP connections: WebSockets and Connect streams."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import build_limit_error
from goldtower_game.metrics import HTTP_REJECTIONS, SOCKETS


class ConnectionLimit:
    """Counts one replica's connections, in total and by address."""

    def __init__(self, max_count: int, max_count_per_address: int) -> None:
        self._max_count = max_count
        self._max_count_per_address = max_count_per_address
        self._count = 0
        self._counts_by_address: Counter[str | None] = Counter()

    @contextmanager
    def track_connection(self, address: str | None) -> Iterator[None]:
        """Count a connection, or raise `RequestError`. An exempt `address` is None."""
        self._check_capacity(address)
        self._count += 1
        self._counts_by_address[address] += 1
        try:
            with SOCKETS.track_inprogress():
                yield
        finally:
            self._count -= 1
            self._counts_by_address[address] -= 1
            if not self._counts_by_address[address]:
                del self._counts_by_address[address]

    def _check_capacity(self, address: str | None) -> None:
        if address and self._counts_by_address[address] >= self._max_count_per_address:
            limit = "sockets_per_address"
            message = MessageTemplate(
                "address_socket_limit",
                "sockets and HTTP streams are limited to {maximum} for each address",
                maximum=self._max_count_per_address,
            )
        elif self._count >= self._max_count:
            limit = "sockets"
            message = MessageTemplate(
                "socket_limit",
                "sockets and HTTP streams are limited to {maximum} on this server",
                maximum=self._max_count,
            )
        else:
            return
        HTTP_REJECTIONS.labels("full").inc()
        raise build_limit_error(limit, message)
