"""A TCP proxy on loopback whose connections can be stalled without being closed."""

import asyncio
from contextlib import suppress

MAX_RECORDED_BYTES = 65536  # Enough of a client's bytes to identify the connection.


class Proxy:
    def __init__(self, port, tls=None):
        self._tls = tls
        self._upstream = port
        self._links = []
        self.is_refusing = False

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, ssl=self._tls)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        self.cut()

    @property
    def is_used(self):
        return bool(self._links)

    def has_connection(self, predicate):
        return any(predicate(link.sent) for link in self._links)

    def cut(self):
        for link in self._links:
            link.close()

    def drop_replies(self):
        for link in self._links:
            link.silenced.add("server")

    def stall(self, predicate=lambda sent: True):
        """Stall the open connections whose sent bytes satisfy `predicate`. New ones work."""
        chosen = [link for link in self._links if predicate(link.sent)]
        assert chosen
        for link in chosen:
            link.silenced |= {"client", "server"}

    async def _accept(self, client_reader, client_writer):
        if self.is_refusing:
            client_writer.close()
            return
        with suppress(OSError, asyncio.CancelledError):
            server_reader, server_writer = await asyncio.open_connection(
                "127.0.0.1", self._upstream
            )
            link = _Link(client_writer, server_writer)
            self._links.append(link)
            await asyncio.gather(
                link.pump("client", client_reader, server_writer),
                link.pump("server", server_reader, client_writer),
            )
            if not link.silenced:
                self._links.remove(link)


class _Link:
    def __init__(self, *writers):
        self._writers = writers
        self.sent = bytearray()
        self.silenced = set()

    async def pump(self, side, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if side not in self.silenced:
                    self.sent += (
                        data if side == "client" and len(self.sent) < MAX_RECORDED_BYTES else b""
                    )
                    writer.write(data)
        if side not in self.silenced:
            self.close()

    def close(self):
        for writer in self._writers:
            writer.close()
