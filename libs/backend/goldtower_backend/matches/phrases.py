"""Each match's most recent chat phrases, stored apart from its step log."""

from typing import NamedTuple

from goldtower_backend.redis.store import Script, Store, decode_text


class ChatMessage(NamedTuple):
    id: int
    seat: int
    seq: int
    phrase: int  # A value of the proto's `Phrase`.


class PhraseStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._add = Script(store, __package__, "add_phrase")

    @staticmethod
    def get_topic(match_id: str) -> str:
        """Return the broadcast topic for the match's new phrases."""
        return f"phrases {match_id}"

    async def add(self, match_id: str, message: ChatMessage, request_id: str, ttl_ms: int) -> None:
        """Append `message` with a new id. Idempotent by `request_id`."""
        args = (
            *message[1:],
            request_id,
            ttl_ms,
            self._store.broadcast_channel,
            self.get_topic(match_id),
        )
        await self._add([self._store.build_key(match_id, "phrases")], args)

    async def read(self, match_id: str) -> list[ChatMessage]:
        stored = await self._store.execute(
            "LRANGE", self._store.build_key(match_id, "phrases"), 0, -1
        )
        return [ChatMessage(*map(int, decode_text(each).split()[:4])) for each in stored]
