"""The baseline: a minimal `grpc.aio` server that echoes each request's bytes."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

import grpc

from benchmarks.server.site import read_cpu_seconds, run_child
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports

MESSAGE: Final = bytes(48)  # The size of a move request.
# BDP probing is off, as in the game service and the SDK: its pings would raise an echo's cost.
_OPTIONS: Final = [
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_http_proxy", 0),
    ("grpc.use_local_subchannel_pool", 1),
]


class EchoBenchmark:
    def __init__(self, server: ChildProcess, channels: list[grpc.aio.Channel]) -> None:
        self._server = server
        self._calls: list[Any] = [channel.unary_unary("/bare/Echo") for channel in channels]

    async def measure_call_cost(self, calls_per_caller: int) -> float:
        """Return the server's CPU seconds per call, with all callers running concurrently."""

        async def send_calls(call: Any) -> None:
            for _ in range(calls_per_caller):
                await call(MESSAGE)

        before = read_cpu_seconds(self._server)
        await asyncio.gather(*map(send_calls, self._calls))
        return (read_cpu_seconds(self._server) - before) / (calls_per_caller * len(self._calls))


@asynccontextmanager
async def run_echo_benchmark(callers: int) -> AsyncIterator[EchoBenchmark]:
    """Run an echo server, and open a separate connection for each of `callers`."""
    (port,) = reserve_free_ports(1)
    address = f"{LOOPBACK}:{port}"
    async with AsyncExitStack() as exit_stack:
        log = Path(exit_stack.enter_context(TemporaryDirectory()), "echo.log")
        command = [sys.executable, "-m", __name__, address]
        server = ChildProcess("echo", command, log, partial(is_listening, LOOPBACK, port))
        await exit_stack.enter_async_context(run_child(server))
        channels = [grpc.aio.insecure_channel(address, _OPTIONS) for _ in range(callers)]
        yield EchoBenchmark(
            server, [await exit_stack.enter_async_context(each) for each in channels]
        )


async def _serve_echo(address: str) -> None:
    async def echo_request(request: bytes, context: object) -> bytes:
        return request

    methods: Any = {"Echo": grpc.unary_unary_rpc_method_handler(echo_request)}
    handler = grpc.method_handlers_generic_handler("bare", methods)
    server = grpc.aio.server(handlers=[handler], options=_OPTIONS)
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


if __name__ == "__main__":
    asyncio.run(_serve_echo(sys.argv[1]))
