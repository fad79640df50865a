"""Loads a room into its state machine, and stores the result of a transition."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Final, NamedTuple

from goldtower.v1 import rooms_pb2
from goldtower_backend.access import BlockStore
from goldtower_backend.event_loop import map_in_batches
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.lineup import Player
from goldtower_backend.lobby import LobbyStore
from goldtower_backend.lobby.overview import Listing
from goldtower_backend.lobby.transaction import Transaction
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.accounts.sessions import REMOVAL_CAUSES, Sessions
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.lobby.room import HELD, ROOM_CODEC, Room, RoomState, Status
from goldtower_game.lobby.room_notices import RoomNotices, confirm_notices, mark_changed_notices
from goldtower_game.lobby.room_transitions import RoomMachine, RoomTiming

RATING_SECONDS: Final = 1.0  # If SQL takes longer, a member's rating is not shown.
CONFIRMATION_MS: Final = 1000  # A sweep then repeats a transition's notices, in case of a crash.

type Command = Callable[[RoomMachine], Awaitable[None] | None]
type RoomEncoder = Callable[[Room, list[str]], rooms_pb2.Room]


class LoadedRoom(NamedTuple):
    machine: RoomMachine
    transaction: Transaction

    @property
    def has_changed(self) -> bool:
        return ROOM_CODEC.encode(self.machine.room) != self.transaction.room.contents


class RoomRepository:
    def __init__(
        self,
        store: LobbyStore,
        reservations: Reservations,
        sessions: Sessions,
        profiles: Profiles,
        blocks: BlockStore,
        notices: RoomNotices,
        timing: RoomTiming,
        encode_room: RoomEncoder,
    ) -> None:
        self._encode_room = encode_room
        self._store = store
        self._reservations = reservations
        self._sessions = sessions
        self._profiles = profiles
        self._blocks = blocks
        self._notices = notices
        self.timing = timing

    async def load(self, code: str, caller: Player | None = None) -> LoadedRoom | None:
        """Return the room as it stands now, which may be closed. It stores nothing."""
        transaction = await self._store.begin([caller.id] if caller else [], code)
        if not transaction.room.contents:
            return None
        room = ROOM_CODEC.decode(transaction.room.contents)
        machine = RoomMachine(room, transaction.state, {**transaction.room.leases}, self.timing)
        if room.match_id and not await self._reservations.is_in_progress(room.match_id):
            machine.end_match()
        for each in room.list_participants(Status.SEATED, *HELD, Status.DECLINED):
            revocation = await self._sessions.get_revocation(each.player.id)
            if revocation.cause in REMOVAL_CAUSES:
                machine.drop(each.player.id)
            elif revocation.name:  # An operator has renamed them.
                each.player = replace(each.player, name=revocation.name)
        machine.settle()
        await self._end_blocked_holds(machine)
        return LoadedRoom(machine, transaction)

    async def read(self, code: str) -> RoomMachine | None:
        """Return the room, or None if it has closed or never existed."""
        loaded = await self.load(code)
        is_open = loaded and loaded.machine.room.state is not RoomState.CLOSED
        return loaded.machine if loaded and is_open else None

    async def list_rooms(self, player: Player) -> list[Room]:
        """Return the rooms in which `player` has a seat. An unreadable one is omitted."""

        async def read_room(code: str) -> Room | None:
            with suppress(CorruptDataError, UnsupportedFormatError):
                if (machine := await self.read(code)) and machine.room.has_member(player.id):
                    return machine.room
            return None

        codes = (await self._store.read_player(player.id)).room_codes
        return [room for room in await map_in_batches(read_room, codes) if room]

    async def save(self, loaded: LoadedRoom, frees_memory: bool = False) -> bool:
        """Advance and store the room, deal its match and post its notices. False on a conflict."""
        machine, transaction = loaded
        room, now = machine.room, machine.lobby.now
        await self._end_blocked_holds(machine)
        machine.advance()
        await self._add_ratings(room)
        mark_changed_notices(room)
        is_unconfirmed = not all(room.notice_keys.values())
        is_gone = room.state is RoomState.CLOSED and not is_unconfirmed
        if has_changed := loaded.has_changed or is_gone:
            room.revision += 1
        if has_changed or room.is_in_lobby:  # A listing also follows its host's blocks.
            contents = b"" if is_gone else ROOM_CODEC.encode(room)
            listing = await self._build_listing(room) if room.is_in_lobby else None
            transaction.write_room(room.code, contents, machine.leases, listing)
        due = now + CONFIRMATION_MS if is_unconfirmed else machine.compute_deadline()
        transaction.schedule_room(room.code, None if is_gone else due)
        if not await self._reservations.commit(transaction, frees_memory):
            return False
        if has_changed:
            await self._notices.post_unconfirmed(room)
        return True

    async def sweep(self, code: str) -> None:
        """Store what has come due, or else confirm the stored state's notices."""
        while loaded := await self.load(code):
            if not loaded.has_changed and not all(loaded.machine.room.notice_keys.values()):
                await self._notices.post_unconfirmed(loaded.machine.room)
                confirm_notices(loaded.machine.room)
            if await self.save(loaded, frees_memory=True):
                return
        await self._store.forget_room(code)

    async def _build_listing(self, room: Room) -> Listing:
        hidden_from = [*await self._blocks.read_names(room.host_id)]
        hidden_from += [each.id for each in room.list_players(Status.REMOVED)]
        message = self._encode_room(room, room.listed_absent_ids).SerializeToString()
        return Listing(room.clock.in_days, room.code, " ".join(hidden_from), message)

    async def _end_blocked_holds(self, machine: RoomMachine) -> None:
        """Free each seat that is held for a player whom the host blocks, and so cannot take it."""
        host_id = machine.room.host_id
        for player in machine.room.list_players(*HELD) if host_id else ():
            if await self._blocks.is_blocked(host_id, player.id):
                machine.end_hold(player.id)
                machine.settle()

    async def _add_ratings(self, room: Room) -> None:
        if room.listed or room.rated or room.has_invited:
            for player in room.members:
                member = room.participants[player.id]
                if member.rating is None and not player.guest:
                    stored = await self._profiles.get_player_with_timeout(player, RATING_SECONDS)
                    member.rating = (stored.skill.rating, stored.rated_matches) if stored else None
