"""The names of the inboxes' and the outbox's keys."""

import hashlib

from goldtower_backend.redis.store import Store


class Keys:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get_inbox_key(self, player_id: str) -> str:
        return self._build_key("inbox", player_id)

    def get_outbox_keys(self, channel: str) -> list[str]:
        return [self._build_key("due", channel), self._build_key("tries", channel)]

    def get_lock_key(self, channel: str, member: str) -> str:
        return self._build_key("lock", channel, hashlib.sha256(member.encode()).hexdigest()[:24])

    def _build_key(self, *parts: str) -> str:
        return self._store.build_key("notices", *parts)
