"""The use cases of a player's inbox: watch, mark as seen and dismiss."""

from collections.abc import AsyncGenerator, Sequence
from typing import Final, NamedTuple

from goldtower_backend.lineup import Player
from goldtower_backend.notices import InboxStore
from goldtower_backend.rate_limit import RateLimiter
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.sessions import RevocationCause, Sessions
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.notices.notice import Notice, list_open_notices, refresh_rival_names
from goldtower_game.sql.players import get_unix_ms

HEARTBEAT_SECONDS: Final = 8.0
# A broadcast can be lost, so quiet streams read again; but only so many, however many are open.
REREADS_PER_SECOND: Final = 2
MAX_DISMISSED_IDS: Final = 300


class InboxUpdate(NamedTuple):
    new: list[Notice]
    open_ids: list[int]
    was_read: bool  # False for a heartbeat that only repeats the last.


class Inboxes:
    def __init__(self, store: InboxStore, sessions: Sessions, broadcast: Broadcast) -> None:
        self._store = store
        self._sessions = sessions
        self._broadcast = broadcast
        self._rereads = RateLimiter(REREADS_PER_SECOND)

    async def watch(self, player: Player, after: int) -> AsyncGenerator[InboxUpdate]:
        """Yield the open notices with ids above `after`, and then each change or heartbeat."""
        with self._broadcast.listen(player.id) as listener:
            while True:
                notices = list_open_notices(await self._store.read(player.id))
                new = [
                    await refresh_rival_names(each, self._sessions.get_revocation)
                    for each in notices
                    if each.id > after
                ]
                ids = [each.id for each in notices]
                after = max([after, *ids])
                yield InboxUpdate(new, ids, was_read=True)
                while not (await listener.wait(HEARTBEAT_SECONDS) or self._rereads.allow("")):
                    ids = [each.id for each in notices if not each.has_lapsed(get_unix_ms())]
                    yield InboxUpdate([], ids, was_read=False)

    async def mark_seen(self, player: Player, match_id: str, seq: int) -> int:
        if seq < 0:
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate("seq_negative", "seq must not be negative, got {value}", value=seq),
            )
        return await self._store.mark_seen(player, match_id, seq)

    async def on_player_removed(self, player_id: str) -> None:
        """Erase a deleted player's inbox. A banned one's stays, as a ban can be lifted."""
        if await self._sessions.get_revocation_cause(player_id) == RevocationCause.DELETED:
            await self._store.erase(player_id)

    async def dismiss(self, player: Player, ids: Sequence[str]) -> None:
        if len(ids) > MAX_DISMISSED_IDS:
            message = MessageTemplate(
                "dismiss_limit",
                "ids must have at most {maximum} entries, got {value}",
                value=len(ids),
                maximum=MAX_DISMISSED_IDS,
            )
            raise RequestError(Reason.BAD_REQUEST, message)
        await self._store.dismiss(player.id, ids)
