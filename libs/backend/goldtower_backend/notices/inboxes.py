"""Each player's inbox in Redis. A notice's contents are opaque here."""

from collections.abc import Iterable, Mapping
from typing import Final, Literal, NamedTuple

from goldtower_backend.lineup import Player
from goldtower_backend.notices.keys import Keys
from goldtower_backend.notices.outbox import Channel
from goldtower_backend.redis.store import Script, Store, decode_text

ACCOUNT_TTL_MS: Final = 60 * 24 * 3600 * 1000  # Longer than a turn with a whole reserve.
GUEST_TTL_MS: Final = 7 * 24 * 3600 * 1000

type Topic = Literal["turn", "match", "room", "tournament"]


class NoticeUpdate(NamedTuple):
    """The new state of a player's notice for one topic and subject."""

    topic: Topic  # The player cannot dismiss a "turn" notice.
    subject: str  # A match's or a tournament's id, or a room's code.
    version: int  # An update with a lower version is ignored. For "match", it is the step's seq.
    key: str = ""  # An update with the same key is a duplicate. It contains no space.
    notice: str = ""  # Empty closes it.


class StoredNotice(NamedTuple):
    id: int  # Ids rise, and are about the Unix time of posting, in milliseconds.
    contents: str


class SentMarker(NamedTuple):
    """The last notice that went to one mailbox or browser."""

    id: int = 0
    at: int = 0


class StoredInbox(NamedTuple):
    now: int
    last_id: int
    open: list[StoredNotice]  # Oldest first.
    sent: dict[str, SentMarker]  # By destination.


class InboxStore:
    """The inboxes in Redis. Each change broadcasts the player's id."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._channel = store.broadcast_channel
        self._keys = Keys(store)
        self._post = Script(store, __package__, "post")
        self._read = Script(store, __package__, "read")
        self._mark_seen = Script(store, __package__, "mark_seen")
        self._dismiss = Script(store, __package__, "dismiss")
        self._mark_sent = Script(store, __package__, "mark_sent")

    async def post(self, player: Player, post: NoticeUpdate, delays: Mapping[Channel, int]) -> None:
        """Apply `post`. If it opens a notice, queue a delivery on each channel in `delays` (ms)."""
        outboxes = [key for channel in delays for key in self._keys.get_outbox_keys(channel)]
        args = *post, _get_ttl_ms(player), self._channel, player.id
        await self._post(
            [self._keys.get_inbox_key(player.id), *outboxes], [*args, *delays.values()]
        )

    async def read(self, player_id: str, topic: Topic | None = None) -> StoredInbox:
        """With a `topic`, only its notices are read, and `last_id` and `sent` are empty."""
        args = [topic] if topic else []
        now, last_id, notices, sent = await self._read([self._keys.get_inbox_key(player_id)], args)
        return StoredInbox(
            now,
            last_id,
            sorted(StoredNotice(id_, decode_text(contents)) for id_, contents in notices),
            {decode_text(destination): SentMarker(id_, at) for destination, id_, at in sent},
        )

    async def mark_seen(self, player: Player, match_id: str, seq: int) -> int:
        args = match_id, seq, _get_ttl_ms(player), self._channel, player.id
        return int(await self._mark_seen([self._keys.get_inbox_key(player.id)], args))

    async def dismiss(self, player_id: str, ids: Iterable[str]) -> None:
        await self._dismiss([self._keys.get_inbox_key(player_id)], [self._channel, player_id, *ids])

    async def erase(self, player_id: str) -> None:
        await self._store.execute("DEL", self._keys.get_inbox_key(player_id))

    async def mark_sent(
        self,
        player_id: str,
        destination: str,
        notice_id: int,
        stale_destinations: Iterable[str] = (),
    ) -> None:
        """Record the last notice sent to `destination`, and delete `stale_destinations`."""
        await self._mark_sent(
            [self._keys.get_inbox_key(player_id)], [destination, notice_id, *stale_destinations]
        )


def _get_ttl_ms(player: Player) -> int:
    return GUEST_TTL_MS if player.guest else ACCOUNT_TTL_MS
