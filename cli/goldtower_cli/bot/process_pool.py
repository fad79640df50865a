"""Run a bot's move function in worker processes, so it cannot block or crash the client."""

import asyncio
import multiprocessing
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from random import Random
from typing import Final

from goldtower.v1.game_pb2 import GameView
from goldtower_ai.arena import BotError, load_bot
from goldtower_ai.arena.bot_loader import format_bot_answer, format_error, parse_bot_answer
from goldtower_ai.arena.pool import initialize_child_process
from goldtower_cli.runtime.localization import tr
from goldtower_engine import GameError
from goldtower_sdk import read_view

SCALE_UP_DELAY_SECONDS: Final = 0.2  # The wait for an idle worker before another is spawned.
RELOAD_DELAY_SECONDS: Final = 5.0  # The retry delay after the function fails to load.


class BotProcessPool:
    """A pool of workers for the move function that grows on demand, up to `max_processes`."""

    def __init__(self, function: str, think_seconds: float, max_processes: int) -> None:
        self._function, self._think_seconds, self._max_processes = (
            function,
            think_seconds,
            max_processes,
        )
        self._processes: set[_WorkerProcess] = set()
        self._idle_processes: asyncio.Queue[_WorkerProcess] = asyncio.Queue()
        self._spawn_task: asyncio.Task[None] | None = None
        self._load_error: BotError | None = None
        self._reload_at = 0.0

    async def start(self) -> None:
        """Start the first worker. Raise `BotError` if the function cannot be loaded."""
        await self._add_process()
        if self._load_error:
            raise self._load_error

    def close(self) -> None:
        if self._spawn_task:
            self._spawn_task.cancel()
        for process in [*self._processes]:
            self._kill_process(process)

    async def choose_move(self, view: GameView, timeout_seconds: float) -> str:
        """Return the move's text. Raise `BotError`, or `TimeoutError` after the timeout."""
        async with asyncio.timeout(timeout_seconds):
            process = await self._acquire_process()
            try:
                move, error_message = await process.request_move(view)
            except BaseException:  # The worker has died, or is still computing.
                self._kill_process(process)
                raise
        self._idle_processes.put_nowait(process)
        if error_message:
            raise BotError(error_message)
        return move

    async def _acquire_process(self) -> _WorkerProcess:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SCALE_UP_DELAY_SECONDS):
                    return await self._idle_processes.get()
            if self._spawn_task and not self._spawn_task.done():
                continue
            if time.monotonic() < self._reload_at:
                if self._load_error and not self._processes:
                    raise BotError(str(self._load_error))
            elif len(self._processes) < self._max_processes:
                self._spawn_task = asyncio.create_task(self._add_process())

    async def _add_process(self) -> None:
        self._processes.add(process := _WorkerProcess(self._function, self._think_seconds))
        try:
            _, error_message = await process.read_reply()
        except BotError as error:
            error_message = str(error)
        self._load_error = BotError(error_message) if error_message else None
        if error_message:
            self._kill_process(process)
            self._reload_at = time.monotonic() + RELOAD_DELAY_SECONDS
        else:
            self._idle_processes.put_nowait(process)

    def _kill_process(self, process: _WorkerProcess) -> None:
        self._processes.discard(process)
        process.kill()


class _WorkerProcess:
    """One worker. Each reply is `(move_text, error_message)`; either may be empty."""

    def __init__(self, function: str, think_seconds: float) -> None:
        spawn = multiprocessing.get_context("spawn")  # A fork is unsafe beside gRPC's threads.
        self._pipe, child_pipe = spawn.Pipe()
        self._process = spawn.Process(
            target=_run_worker, args=(child_pipe, function, think_seconds)
        )
        self._process.start()
        child_pipe.close()

    async def request_move(self, view: GameView) -> tuple[str, str]:
        with suppress(OSError):  # If the worker has died, `read_reply` raises.
            self._pipe.send_bytes(view.SerializeToString())
        return await self.read_reply()

    async def read_reply(self) -> tuple[str, str]:
        loop, ready, pipe = asyncio.get_running_loop(), asyncio.Event(), self._pipe.fileno()
        loop.add_reader(pipe, ready.set)
        try:
            await ready.wait()
            move, error_message = self._pipe.recv()
        except EOFError, OSError:
            raise BotError(tr("bot_run.died")) from None
        finally:
            loop.remove_reader(pipe)
        return move, error_message

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _run_worker(pipe: Connection, function: str, think_seconds: float) -> None:
    initialize_child_process()
    try:
        bot, rng = load_bot(function, think_seconds), Random()
    except BotError as error:
        pipe.send(("", str(error)))
        return
    with suppress(EOFError, ConnectionError):  # The parent has exited.
        pipe.send(("", ""))
        while True:
            view = read_view(GameView.FromString(pipe.recv_bytes()))
            try:
                answer = bot(view, rng)
            except (Exception, SystemExit) as error:
                pipe.send(("", tr("bot_run.raised", error=format_error(error))))
                continue
            try:
                pipe.send((str(parse_bot_answer(answer)), ""))
            except GameError:
                pipe.send(("", tr("bot_run.no_move", answer=format_bot_answer(answer))))
