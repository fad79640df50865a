"""Runs a contest's games in a process pool."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Final

from goldtower_ai.arena.bot_loader import BotError
from goldtower_ai.arena.games import Contest, Outcome

BATCHES_PER_JOB: Final = 500  # Small batches give smooth progress and balance the load.
MAX_BATCH_SIZE: Final = 500  # A batch's records are held in memory.


def count_usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_games(contest: Contest, games: int, jobs: int) -> Generator[Outcome]:
    """Play `games` games in up to `jobs` processes, and yield the outcomes in game order."""
    others = set(multiprocessing.active_children())
    spawn = multiprocessing.get_context("spawn")  # A fork is unsafe beside a progress bar's thread.
    with ProcessPoolExecutor(min(jobs, games), spawn, initialize_child_process) as pool:
        try:
            batch = max(1, min(games // (jobs * BATCHES_PER_JOB), MAX_BATCH_SIZE))
            batches = [range(index, min(index + batch, games)) for index in range(0, games, batch)]
            futures = deque(pool.submit(_play_batch, contest, each) for each in batches)
            while futures:  # Release each future once it is read, because it may hold records.
                outcomes, error = futures.popleft().result()
                yield from outcomes
                if error:
                    raise error
        except BrokenProcessPool:
            raise BotError("a process died while its bots were playing") from None
        except BaseException:
            # The pool would wait for running games, and a bot may never return.
            for child in set(multiprocessing.active_children()) - others:
                child.kill()
            raise


def _play_batch(contest: Contest, numbers: range) -> tuple[list[Outcome], BotError | None]:
    outcomes = []
    for number in numbers:
        try:
            outcomes.append(contest.play(number))
        except BotError as error:
            return outcomes, error
    return outcomes, None


def initialize_child_process() -> None:
    """Initialize a bot subprocess, and make it exit when its parent exits."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Keep a bot's output out of the results.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
