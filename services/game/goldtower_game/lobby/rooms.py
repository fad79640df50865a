"""The use cases of rooms."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import fields
from typing import Final

from goldtower_backend.access import BlockStore
from goldtower_backend.lineup import Player
from goldtower_backend.lobby import LobbyStore
from goldtower_backend.redis.broadcast import Broadcast
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.codes import generate_code, normalize_code
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.contract.errors import Reason, RequestError, build_limit_error
from goldtower_game.lobby import checks
from goldtower_game.lobby.reservations import Reservations
from goldtower_game.lobby.room import HELD, Room, RoomOptions, RoomState
from goldtower_game.lobby.room_repository import Command, LoadedRoom, RoomRepository
from goldtower_game.lobby.room_transitions import RoomMachine

CODE_LENGTH: Final = 6
POLL_SECONDS: Final = 2.0
MAX_LISTED_ROOMS_OVER_DAYS: Final = 3


class Rooms:
    def __init__(
        self,
        store: LobbyStore,
        repository: RoomRepository,
        reservations: Reservations,
        profiles: Profiles,
        blocks: BlockStore,
        broadcast: Broadcast,
    ) -> None:
        self._store = store
        self._repository = repository
        self._reservations = reservations
        self._profiles = profiles
        self._blocks = blocks
        self._broadcast = broadcast
        self.is_known = store.is_room_known

    async def create(
        self,
        player: Player,
        request_id: str,
        options: RoomOptions,
        invited_names: Sequence[str],
        asks_first: bool,
    ) -> RoomMachine:
        checks.check_options(options)
        invited = await self._find_invitees(player, invited_names)
        values = {each.name: getattr(options, each.name) for each in fields(options)}
        while True:
            new_code = generate_code(CODE_LENGTH)
            code = await self._store.assign_id("room", player.id, request_id, new_code)
            transaction = await self._store.begin([player.id], code)
            if transaction.room.version:
                made = code != new_code and await self._repository.read(code)
                if made and (made.room.has_member(player.id) or made.room.is_playing(player.id)):
                    return made
                await self._store.forget_request("room", player.id, request_id)
                continue
            room = Room(**values, code=code, founder=player.id)
            machine = RoomMachine(room, transaction.state, {}, self._repository.timing)
            await self._reservations.release_ended(machine.lobby, player, room.clock.in_days)
            machine.join(player, asks_first)
            machine.invite(player, invited)
            machine.extend_life()
            await self._check_may_list(player, room)
            if await self._repository.save(LoadedRoom(machine, transaction)):
                return machine

    async def get(self, player: Player, code: str) -> RoomMachine:
        """Renew the caller's presence, and read the room. A sweep applies what that causes."""
        code = code or (await self._store.read_player(player.id)).room
        loaded = await self._load(player, code)
        if loaded.has_changed or loaded.machine.is_ready():
            await self._store.mark_room_due(code)
        return loaded.machine

    async def watch(self, player: Player, code: str, looks_on: bool) -> AsyncGenerator[RoomMachine]:
        with self._broadcast.listen(code) as listener:
            while True:
                room = (machine := await self.get(player, code)).room
                if room.is_playing(player.id) or (looks_on and room.match_id):
                    break
                if not looks_on and room.get_status(player.id) not in HELD:
                    checks.check_member(room, player)
                yield machine
                await listener.wait(POLL_SECONDS)
        yield machine

    async def set_listed(self, host: Player, code: str, listed: bool) -> RoomMachine:
        async def set_listed(machine: RoomMachine) -> None:
            machine.set_listed(host, listed)
            await self._check_may_list(host, machine.room)

        return await self.apply(host, code, set_listed)

    async def invite(self, host: Player, code: str, names: Sequence[str]) -> RoomMachine:
        invited = await self._find_invitees(host, names)
        return await self.apply(host, code, lambda machine: machine.invite(host, invited))

    async def start(
        self, host: Player, code: str, request_id: str, player_ids: list[str]
    ) -> RoomMachine:
        """Return once the match has begun, which may take some members' answers."""
        with self._broadcast.listen(code) as listener:
            machine = await self.apply(
                host, code, lambda machine: machine.start(host, request_id, player_ids)
            )
            while machine.room.offer:
                await listener.wait(POLL_SECONDS)
                machine = await self.get(host, code)
        if not machine.room.is_playing(host.id):
            message = MessageTemplate(
                "offer_not_accepted", "not everyone has accepted, so it has not begun"
            )
            raise RequestError(Reason.TOO_FEW_PLAYERS, message)
        return machine

    async def answer(self, player: Player, offer_id: str, accepts: bool) -> str:
        """Answer a room's offer. Return its match, if that has begun."""
        code = normalize_code(offer_id.partition(".")[0])
        room = await self._apply_if_open(
            player, code, lambda machine: machine.answer(player, offer_id, accepts)
        )
        if room is None and accepts:
            raise checks.build_offer_missed_error()
        return room.match_id if room and room.is_playing(player.id) else ""

    async def leave(self, player: Player, code: str) -> str | None:
        """Return the player's match, if it began first."""
        room = await self._apply_if_open(player, code, lambda machine: machine.leave(player))
        if room and (room.clock.in_days or player.is_bot):
            is_playing = room.match_id in await self._reservations.list_all_matches(player)
            return room.match_id if is_playing else None
        return await self._reservations.find_match_with_people(player)

    async def apply(self, player: Player, code: str, command: Command) -> RoomMachine:
        """Apply one of `player`'s commands to the room, and retry on a conflict."""
        while True:
            machine = (loaded := await self._load(player, code)).machine
            room = machine.room
            await self._reservations.release_ended(
                machine.lobby, player, room.clock.in_days, room.match_id
            )
            if room.has_member(player.id):
                room.participants[player.id].absent_until = 0
            if pending := command(machine):
                await pending
            if loaded.has_changed and not room.match_id:
                machine.extend_life()
            if await self._repository.save(loaded):
                return machine

    async def _apply_if_open(self, player: Player, code: str, command: Command) -> Room | None:
        try:
            return (await self.apply(player, code, command)).room
        except RequestError as error:
            if error.reason is not Reason.ROOM_NOT_FOUND:
                raise
            return None

    async def _load(self, player: Player, code: str) -> LoadedRoom:
        """Renew the caller's presence. A room is closed to an outsider whom its host blocks."""
        await self._store.renew_presence(code, player.id, self._repository.timing.presence_ms)
        loaded = await self._repository.load(code, player)
        if loaded and (room := loaded.machine.room).state is not RoomState.CLOSED:
            is_inside = room.has_member(player.id) or room.is_playing(player.id)
            if is_inside or not await self._blocks.is_blocked(
                room.host_id or room.founder, player.id
            ):
                return loaded
        raise checks.build_not_found_error(await self.is_known(code))

    async def _check_may_list(self, host: Player, room: Room) -> None:
        if room.listed and room.clock.in_days:
            rooms = await self._repository.list_rooms(host)
            listed = {
                e.code for e in rooms if e.listed and e.clock.in_days and e.host_id == host.id
            }
            if len(listed - {room.code}) >= MAX_LISTED_ROOMS_OVER_DAYS:
                message = MessageTemplate(
                    "listed_room_limit",
                    "listed rooms over days are limited to {maximum} for each host",
                    maximum=MAX_LISTED_ROOMS_OVER_DAYS,
                )
                raise build_limit_error("listed_rooms", message)

    async def _find_invitees(self, host: Player, names: Sequence[str]) -> list[Player]:
        players = [(await self._profiles.get_account(name=name)).player for name in names]
        for player in players:
            if await self._blocks.is_blocked(host.id, player.id):
                message = MessageTemplate(
                    "invitee_blocked",
                    "you have blocked {name}: unblock them first",
                    name=player.name,
                )
                raise RequestError(Reason.BAD_REQUEST, message)
        return players
