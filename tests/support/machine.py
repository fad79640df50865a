"""A player's machine, on which the tests run the terminal client."""

import secrets

import pytest
from google.protobuf import json_format

from goldtower.v1.accounts_pb2 import Session
from goldtower_cli.terminal.session.saved_players import SavedPlayers
from tests.support.commands import open_terminal, run_cli

PROMPT = r"\n(\([^)]+\) )?> "


class Machine:
    """One user's home directory and server address."""

    def __init__(self, home, address):
        self.home, self.address = home, address

    def open_terminal(self, *arguments):
        pace = ["--pace", 0] if arguments[0] in ("play", "watch", "rooms", "challenge") else []
        return open_terminal(self.home, *arguments, *pace, server=self.address)

    def run(self, *arguments, input_text="", status=0):
        done = run_cli(self.home, *arguments, input_text=input_text, server=self.address)
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done.stdout + done.stderr

    def save_session(self, session):
        """Save `session` as the terminal client's current session."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("XDG_DATA_HOME", str(self.home))
            profiles = SavedPlayers(self.address)
            (
                profiles.get_guest("").save
                if session.player.guest
                else profiles.save_account_session
            )(session)

    def session(self):
        (file,) = self.home.glob("goldtower/player/sessions/*.json")
        return json_format.Parse(file.read_text(), Session())


def generate_name(name):
    return f"{name}-{secrets.token_hex(3)}"


def answer_prompts(terminal, *exchanges):
    for prompt, answer in exchanges:
        terminal.expect(prompt)
        terminal.sendline(answer)
