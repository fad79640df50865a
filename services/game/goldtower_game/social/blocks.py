"""The use cases of a player's block list."""

from collections.abc import Awaitable, Callable
from typing import Final

from goldtower_backend.access import BlockStore
from goldtower_backend.access.blocks import MAX_BLOCKED_PLAYERS
from goldtower_backend.lineup import Player, is_id
from goldtower_backend.notices import InboxStore
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.names import normalize_name
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.accounts.sessions import RevocationCause, Sessions
from goldtower_game.contract.errors import Reason, RequestError, build_limit_error
from goldtower_game.notices.notice import list_open_notices

SQL_TIMEOUT_SECONDS: Final = 1.0


class Blocks:
    def __init__(
        self,
        store: BlockStore,
        profiles: Profiles,
        sessions: Sessions,
        inboxes: InboxStore,
        update_rooms: Callable[[str], Awaitable[None]],
    ) -> None:
        self._update_rooms = update_rooms
        self._store = store
        self._profiles = profiles
        self._sessions = sessions
        self._inboxes = inboxes

    async def add(self, player: Player, player_id: str, name: str) -> None:
        if player_id:
            other = Player(player_id, normalize_name(name))
        else:
            other = (await self._profiles.get_account(name=name)).player
        if other.id == player.id or not is_id(other.id):
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate("block_target_invalid", "that is not another player"),
            )
        if not await self._add_entry(player, other):
            message = MessageTemplate(
                "block_limit",
                "a player may block at most {maximum} others",
                maximum=MAX_BLOCKED_PLAYERS,
            )
            raise build_limit_error("blocked_players", message)
        await self._update_rooms(player.id)
        notice_ids = [
            str(each.id)
            for each in list_open_notices(await self._inboxes.read(player.id, "room"))
            if (sender := each.rivals[0].player) and sender.id == other.id
        ]
        if notice_ids:
            await self._inboxes.dismiss(player.id, notice_ids)

    async def remove(self, player: Player, player_id: str) -> None:
        await self._store.remove(player.id, player_id)
        await self._update_rooms(player.id)

    async def list_blocked(self, player: Player) -> list[Player]:
        names = await self._store.read_names(player.id)
        hidden_ids = await self._find_hidden_ids(names)
        blocked = (
            Player(id_, name, guest=False) for id_, name in names.items() if id_ not in hidden_ids
        )
        return sorted(blocked, key=lambda each: each.name.casefold())

    async def on_player_removed(self, player_id: str) -> None:
        """Erase a deleted player from every list. A banned one stays, as a ban can be lifted."""
        if await self._sessions.get_revocation_cause(player_id) == RevocationCause.DELETED:
            await self._store.remove_from_all_lists(player_id)

    async def _add_entry(self, player: Player, other: Player) -> bool:
        """Return False if the list is full. Hidden entries are evicted to make space."""
        if await self._store.add(player, other.id, other.name):
            return True
        hidden_ids = await self._find_hidden_ids(await self._store.read_names(player.id))
        if not hidden_ids:
            return False
        await self._store.remove(player.id, min(hidden_ids))
        return await self._store.add(player, other.id, other.name)

    async def _find_hidden_ids(self, names: dict[str, str]) -> set[str]:
        """Return the banned players, and deleted ones whose entries the reverse index lacks."""
        if not names:
            return set()
        return await self._profiles.find_removed_ids([*names], SQL_TIMEOUT_SECONDS)
