"""Loads the stores that release 0.2.0 wrote into a deployment. `0.2.0/write.py` made the files."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import psycopg

from goldtower.v1.accounts_pb2 import RefreshSessionRequest
from goldtower_cli.stack.data_directory import DATABASE_FILE

FIXTURES = Path(__file__).with_name("0.2.0")
UNIX_MS = re.compile(r"(?<![0-9a-f])1[78][0-9]{11}(?![0-9a-f])")
TAGS_WITH_WALL_CLOCK_TIMES = ("{lobby}", "{notices}")


class StoredSite:
    """`ids` and `manifest` are keyed by the writer's labels. `kind` names the database."""

    def __init__(self, deployment, kind, connect):
        self.deployment, self.directory, self._connect = deployment, FIXTURES / kind, connect
        self.manifest = json.loads((self.directory / "manifest.json").read_text())
        self.ids, self._shift_ms, self.address = self.manifest["ids"], 0, ""
        deployment.namespace = "released"

    def load(self, age_seconds=900):
        """Fill the stores as if the release had stopped `age_seconds` ago.

        Expiries, and the times in the lobby and the inboxes, are moved forward to that end.
        Everything else is loaded byte for byte, so for the matches it has been one long outage.
        """
        self._shift_ms = int((time.time() - age_seconds) * 1000) - self.manifest["written_at_ms"]
        for name, key, *values in self.read_json_lines("redis.jsonl"):
            if name == "PEXPIREAT":
                values = [values[0] + self._shift_ms]
            elif any(tag in key for tag in TAGS_WITH_WALL_CLOCK_TIMES):
                values = [self.shift_times(str(each)) for each in values]
            encoded = (str(each).encode("latin-1") for each in (key, *values))
            is_celery_key = "{" not in key
            redis = self.deployment.broker if is_celery_key else self.deployment.redis
            redis.execute_command(name, *encoded)
        self.execute_sql((self.directory / "database.sql").read_text())
        self.execute_sql(
            f"UPDATE push_subscriptions SET renewed_at = renewed_at + {self._shift_ms}"
        )

    def shift_times(self, text):
        return UNIX_MS.sub(lambda found: str(int(found[0]) + self._shift_ms), text)

    def read_json_lines(self, name):
        return [*map(json.loads, (self.directory / name).read_text().splitlines())]

    def execute_sql(self, script):
        url = self.deployment.database_url
        if url.startswith("sqlite"):
            with closing(sqlite3.connect(self.deployment.directory / DATABASE_FILE)) as database:
                database.executescript(script)
        else:
            with psycopg.connect(url) as connection:
                connection.execute(script)

    async def resume_session(self, label):
        """Return a client that has used the refresh token which the release gave this player."""
        request = RefreshSessionRequest(refresh_token=self.manifest["refresh_tokens"][label])
        link = (await self._connect(self.address))._link
        response = await link.call(link.accounts.RefreshSession, request)
        return await self._connect(self.address, response.session)

    async def resume_sessions(self, *labels):
        return [await self.resume_session(label) for label in labels]
