"""The names of the matches' keys. Matches are spread over shards, each with a hash tag."""

import zlib
from typing import Final

from goldtower_backend.redis.store import Store

SHARD_COUNT: Final = 16  # Part of every stored key: changing it orphans the live matches.


def compute_shard(match_id: str) -> int:
    return zlib.crc32(match_id.encode()) % SHARD_COUNT


class ShardKeys:
    def __init__(self, store: Store, shard: int) -> None:
        self._prefix = store.build_key(str(shard))
        self.due = f"{self._prefix}:due"
        self.attempts = f"{self._prefix}:attempts"
        self.ended = f"{self._prefix}:ended"
        self.clock = f"{self._prefix}:clock"

    def get_match_key(self, match_id: str) -> str:
        return f"{self._prefix}:match:{match_id}"

    def get_steps_key(self, match_id: str) -> str:
        return f"{self._prefix}:steps:{match_id}"

    def list_match_keys(self, match_id: str) -> list[str]:
        return [
            self.get_match_key(match_id),
            self.get_steps_key(match_id),
            self.due,
            self.attempts,
            self.ended,
        ]
