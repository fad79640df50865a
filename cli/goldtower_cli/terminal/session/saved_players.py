"""The guests and accounts whose sessions are saved on this machine."""

import hashlib
import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from google.protobuf import json_format

from goldtower.v1.accounts_pb2 import Session
from goldtower_cli.flags.client_flags import DEFAULT_SERVER
from goldtower_cli.runtime.directories import get_player_directory, write_private_file
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_engine.text import fold_text


def normalize_server_address(server: str) -> str:
    """Normalize `server`, so that equivalent addresses share their saved players."""
    address = re.sub(r"^(dns:(///)?|ipv[46]:)", "", fold_text(server)).replace(".:", ":")
    return re.sub(r"^(localhost|0\.0\.0\.0|\[::1?\]):", "127.0.0.1:", address)


def normalize_name(name: str) -> str:
    return fold_text(fold_text(name).casefold())


@dataclass(frozen=True)
class SavedPlayer:
    """One player's session file. An account's is kept after its session ends, to report why."""

    file: Path
    name: str
    is_account: bool

    def load(self) -> Session | None:
        try:
            return json_format.Parse(self.file.read_bytes(), Session(), ignore_unknown_fields=True)
        except OSError, ValueError, json_format.ParseError:
            return None

    def save(self, session: Session) -> None:
        write_private_file(self.file, json_format.MessageToJson(session))

    def delete(self) -> None:
        self.file.unlink(missing_ok=True)


@dataclass(frozen=True)
class BotCredentials:
    """A bot account's saved credentials. `password` is set only if it was registered locally."""

    token: str = ""
    password: str = ""
    recovery_code: str = ""

    @staticmethod
    def load(file: Path) -> BotCredentials:
        try:
            saved = json.loads(file.read_bytes())
            return BotCredentials(
                *(str(saved.get(key, "")) for key in ("token", "password", "recovery_code"))
            )
        except FileNotFoundError, ValueError, AttributeError:
            return BotCredentials()

    def save(self, file: Path) -> None:
        saved = {
            "token": self.token,
            "password": self.password,
            "recovery_code": self.recovery_code,
        }
        write_private_file(file, json.dumps(saved, indent=2) + "\n")


class SavedPlayers:
    """Finds the saved players of one server."""

    def __init__(self, server: str) -> None:
        self.server = server
        self._default_account_file = self._get_path(
            "usual", ""
        )  # Holds the last signed-in account's name.

    def find(self, name: str = "") -> SavedPlayer:
        """Return the account `name` if it is signed in, or else the guest."""
        account = self.get_account(name if normalize_name(name) else self._read_default_name())
        return account if account.file.exists() else self.get_guest(name)

    def get_guest(self, name: str) -> SavedPlayer:
        return SavedPlayer(self._get_path("sessions", name), name, is_account=False)

    def get_account(self, name: str) -> SavedPlayer:
        return SavedPlayer(self._get_path("accounts", name), name, is_account=True)

    def get_bot_file(self, name: str) -> Path:
        """Return the path of the credentials that `goldtower bot run` saves for `name`."""
        return self._get_path("bots", name)

    def save_account_session(self, session: Session) -> None:
        self.get_account(session.player.name).save(session)
        write_private_file(self._default_account_file, session.player.name)

    def check_writable(self) -> None:
        """Raise `OSError` if a session cannot be saved, before the server creates one."""
        probe = self._get_path("accounts", "").with_suffix(".probe")
        write_private_file(probe, "")
        probe.unlink(missing_ok=True)

    def build_command_line(self, *words: str) -> str:
        """Return a `goldtower` command line, with `--server` unless it is the default."""
        needs_server_flag = normalize_server_address(self.server) != DEFAULT_SERVER
        return shlex.join(["goldtower", *words, *["--server", self.server] * needs_server_flag])

    def _read_default_name(self) -> str:
        return (
            self._default_account_file.read_text("utf-8", "replace")
            if self._default_account_file.exists()
            else ""
        )

    def _get_path(self, kind: str, name: str) -> Path:
        key = hashlib.sha256(
            repr((normalize_server_address(self.server), normalize_name(name))).encode()
        )
        return get_player_directory() / kind / f"{key.hexdigest()[:16]}.json"


@dataclass
class CommandLineBuilder:
    """Builds the command lines suggested to one player, with their `--name` if they gave one."""

    saved_players: SavedPlayers
    name: str

    def build(self, *words: str) -> str:
        name_flags = ["--name", self.name] if self.name else []
        return sanitize_text(self.saved_players.build_command_line(*words, *name_flags))

    def build_for_match(self, match_id: str) -> str:
        return self.build("play", "--match", match_id)
