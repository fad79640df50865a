"""`goldtower bot run` in the background, with its output in a file."""

import os
from contextlib import contextmanager
from pathlib import Path

from goldtower_engine import HouseRules
from tests.support.commands import build_environment
from tests.support.fork_server import ForkedProcess
from tests.support.machine import generate_name
from tests.support.waiting import wait_until

SHORT_RULES = HouseRules(start_money=1000, goal_money=1100)


class BotProcess:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def output(self):
        return self._log.read_text()

    async def wait_for_output(self, text):
        await wait_until(lambda: self.process.poll() is not None or text in self.output)
        assert text in self.output

    async def wait_for_exit(self, status=0):
        await wait_until(lambda: self.process.poll() is not None)
        assert (self.process.poll(), "Traceback" in self.output) == (status, False), self.output


@contextmanager
def run_bot(machine, *arguments):
    log, env = (
        machine.home / generate_name("log"),
        build_environment(machine.home, server=machine.address),
    )
    with Path(os.devnull).open() as stdin, log.open("w") as output:
        streams = [stdin.fileno(), output.fileno(), output.fileno()]
        process = ForkedProcess(["bot", "run", *arguments], env, streams)
    try:
        yield BotProcess(process, log)
    finally:
        process.kill()
        process.wait()
