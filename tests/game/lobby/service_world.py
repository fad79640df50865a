"""A real replica and a few players, with a record of what each has agreed to.

`ServiceWorld.check_invariants` compares that record with what the service shows.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any

from google.protobuf.message import Message

from goldtower.v1 import matches_pb2, rooms_pb2
from goldtower_sdk import Client, ServiceError
from tests.support import raw
from tests.support.correspondence import DECLINED, INVITED, REMATCH, read_open_notices
from tests.support.deployment import Deployment
from tests.support.fixtures import connect_client
from tests.support.lobby_clock import LobbyClock
from tests.support.players import create_account_client, create_bot_client
from tests.support.waiting import wait_until

SETTINGS = {
    "room_lease_seconds": 60,
    "calls_per_second": 100_000,
    "tables_per_minute": 100_000,
    "sign_ups_per_hour": 100_000,
    "wrong_codes_per_minute": 100_000,
}
FAULT_CODES = ("INTERNAL", "UNKNOWN", "DATA_LOSS")
HELD_STANDINGS = {
    INVITED: rooms_pb2.ROOM_STANDING_INVITED,
    REMATCH: rooms_pb2.ROOM_STANDING_AWAITED,
}


@dataclass
class Search:
    request: Any
    task: asyncio.Task | None = None
    offer_id: str = ""


@dataclass
class Actor:
    """One player, and their consent."""

    client: Client
    asks_first: dict[str, bool] = field(default_factory=dict)  # By the code of each joined room.
    rematch_codes: set[str] = field(default_factory=set)
    accepted_tables: dict[str, set[str]] = field(default_factory=dict)  # By room code.
    accepted_offer_ids: set[str] = field(default_factory=set)
    searches: list[Search] = field(default_factory=list)
    tournament_ids: set[str] = field(default_factory=set)
    bot_match_ids: set[str] = field(default_factory=set)
    blocked_ids: set[str] = field(default_factory=set)  # Now or earlier.
    held_codes: set[str] = field(default_factory=set)  # Rooms that may hold a seat for them.
    seats: list[matches_pb2.MyMatch] = field(default_factory=list)  # As last listed.

    @property
    def id(self) -> str:
        return self.client.session.player.id

    @property
    def name(self) -> str:
        return self.client.session.player.name


@dataclass
class Start:
    """A `StartRoom` call, with the room as its host saw it."""

    host: Actor
    request: rooms_pb2.StartRoomRequest
    room: rooms_pb2.Room
    task: asyncio.Task

    def permits(self, code: str, player_ids: set[str]) -> bool:
        if code != self.room.code or (self.task.done() and is_refusal(self.task.result())):
            return False
        if self.request.player_ids:
            return player_ids == {*self.request.player_ids}
        is_held = self.room.invited or self.room.awaited
        member_ids = {each.id for each in self.room.members}
        return not is_held and member_ids - {*self.room.absent_ids} <= player_ids <= member_ids


def is_refusal(reply: object) -> bool:
    return isinstance(reply, ServiceError)


def check_is_no_fault(error: ServiceError) -> None:
    assert error.reason != "SERVER_FAULT", repr(error)
    assert error.code.name not in FAULT_CODES, repr(error)


class ServiceWorld:
    def __init__(self, deployment: Deployment, clock: LobbyClock) -> None:
        self.deployment, self.clock = deployment, clock
        self.stack = AsyncExitStack()
        self.match_counts: Counter[int] = Counter()  # By mode, over all examples.
        self.step_count = 0
        self.reset()

    def reset(self) -> None:
        self.actors: list[Actor] = []
        self.rooms: dict[str, rooms_pb2.Room] = {}  # As each was created.
        self.tournament_ids: list[str] = []
        self.starts: list[Start] = []
        self.last_tables: dict[str, set[str]] = {}
        self.checked_match_ids: set[str] = set()
        self.commanding: tuple[str, str] | None = None  # The step's caller, and their room's code.

    async def start_replica(self) -> None:
        game = await self.deployment.start_game_in_process(**SETTINGS)
        self.deployment.address = game.address
        for actor in self.actors:
            actor.client = await self.connect(game.address, actor.client.session)

    async def connect(self, address: str, session: Any = None) -> Client:
        return await connect_client(self.stack, address, session)

    async def create_actor(self, kind: str) -> Actor:
        if kind == "guest":
            return Actor(await self.connect(self.deployment.address))
        create_client = create_bot_client if kind == "bot" else create_account_client
        return Actor(await create_client(self.connect, self.deployment))

    async def cancel_calls(self) -> None:
        tasks = [each.task for actor in self.actors for each in actor.searches if each.task]
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    async def call(self, actor: Actor, request: Message, is_repeated: bool = False) -> Any:
        """Return the response or the refusal. Any match that either names must open at once."""
        try:
            reply = await raw.call_rpc(actor.client, request)
        except ServiceError as error:
            check_is_no_fault(error)
            await self.check_opens(actor, error.metadata.get("match_id", ""))
            return error
        _, match_id, _ = ids = _extract_ids(reply)
        await self.check_opens(actor, match_id)
        if is_repeated:
            again = await self.call(actor, request)
            # The first call may have started the room's match.
            if not (is_refusal(again) and again.reason == "ROOM_PLAYING"):
                assert not is_refusal(again), f"the retry of {request!r} failed: {again!r}"
                for first, second in zip(ids, _extract_ids(again), strict=True):
                    assert first in ("", second), f"{request!r} acted twice"
        return reply

    async def check_opens(self, actor: Actor, match_id: str) -> None:
        if match_id:
            request = matches_pb2.GetViewRequest(match_id=match_id)
            try:
                await raw.call_rpc(actor.client, request)
            except ServiceError as error:
                check_is_no_fault(error)
                if error.reason == "MATCH_NOT_FOUND":
                    raise

    async def read_room(self, actor: Actor, code: str) -> rooms_pb2.Room | None:
        reply = await self.call(actor, rooms_pb2.GetRoomRequest(code=code))
        return None if is_refusal(reply) else reply.room

    async def check_invariants(self) -> None:
        await self.check_matches()
        await wait_until_empty(self.list_notice_faults)
        assert not self.deployment.error_logs.list_unexpected()

    async def check_matches(self) -> None:
        for actor in self.actors:
            actor.seats = await actor.client.my_matches()
            live = [each for each in actor.seats if each.match_id and not each.clock.turn_days]
            assert len(live) <= 1 or actor.client.session.player.bot, f"two live matches: {live}"
            for match in actor.seats:
                if match.match_id and match.match_id not in self.checked_match_ids:
                    self.checked_match_ids.add(match.match_id)
                    self.match_counts[match.mode] += 1
                    await self.check_opens(actor, match.match_id)
                    self.check_consent(match)

    def check_consent(self, match: matches_pb2.MyMatch) -> None:
        player_ids = {seat.player.id for seat in match.seats if seat.player.id}
        seated = [each for each in self.actors if each.id in player_ids]
        if match.mode == matches_pb2.MODE_ROOM:
            self._check_room_consent(match, seated, player_ids)
            return
        for actor in seated:
            if match.mode == matches_pb2.MODE_TOURNAMENT:
                assert match.tournament_id in actor.tournament_ids
            elif match.mode == matches_pb2.MODE_BOTS:
                assert match.match_id in actor.bot_match_ids
            else:
                assert any(
                    each.request.seats == len(match.seats)
                    and match.mode in (each.request.mode, matches_pb2.MODE_LADDER)
                    and (not each.request.ask_first or match.match_id in actor.accepted_offer_ids)
                    for each in actor.searches
                ), f"{actor.name} did not agree to {match}"

    def _check_room_consent(
        self, match: matches_pb2.MyMatch, seated: list[Actor], player_ids: set[str]
    ) -> None:
        code = match.room_code
        starts = [each for each in self.starts if each.permits(code, player_ids)]
        is_rematch = self.last_tables.get(code) == player_ids and all(
            code in each.rematch_codes for each in seated
        )
        is_full = len(match.seats) == self.rooms[code].seats
        assert starts or is_rematch or is_full, f"nobody asked for {match}"
        assert match.clock == self.rooms[code].clock
        for actor in seated:
            assert code in actor.asks_first, f"{actor.name} is not in the room of {match}"
            if actor.asks_first[code] and not match.clock.turn_days:
                assert (
                    actor.accepted_tables.get(code, set()) >= player_ids
                    or self.commanding == (actor.id, code)
                    or any(each.host is actor for each in starts)
                ), f"{actor.name} was not asked about {match}"
            actor.held_codes.add(code)
        for actor in self.actors:
            actor.asks_first.pop(code, None)
            actor.accepted_tables.pop(code, None)
            actor.rematch_codes.discard(code)
        self.last_tables[code] = player_ids

    async def list_notice_faults(self) -> list[str]:
        faults = []
        for actor in self.actors:
            notices = await read_open_notices(actor.client)
            kinds = {e.room_code: e.kind for e in notices if e.kind in (*HELD_STANDINGS, DECLINED)}
            for code in {*kinds, *actor.held_codes}:
                if fault := await self._find_notice_fault(actor, code, kinds.get(code)):
                    faults.append(f"{actor.name} in {code}: {fault}")
        return faults

    async def _find_notice_fault(self, actor: Actor, code: str, kind: int | None) -> str:
        if kind == DECLINED:  # `GetRoom` would renew a member's presence.
            seats = await actor.client.my_matches()
            is_member = any(each.room_code == code and not each.match_id for each in seats)
            return "" if is_member else "a refusal's notice outlives their seat"
        room = await self.read_room(actor, code)
        standing = room.standing if room else None
        if kind:
            return "" if standing == HELD_STANDINGS[kind] else f"notice {kind} is stale: {room}"
        if standing not in HELD_STANDINGS.values():
            if not (room and room.match_id):
                actor.held_codes.discard(code)
            return ""
        is_asked = standing == HELD_STANDINGS[INVITED] or any(
            code in other.rematch_codes and other.id in {each.id for each in room.members}
            for other in self.actors
        )
        return f"no notice of {room}" if is_asked and not actor.blocked_ids else ""


async def wait_until_empty(list_faults: Callable[[], Awaitable[list[str]]]) -> None:
    """Wait for the sweeps to resolve each fault, and else report those that remain."""
    faults: list[str] = []

    async def is_empty() -> bool:
        faults[:] = await list_faults()
        return not faults

    try:
        await wait_until(is_empty)
    except AssertionError as error:
        error.add_note("\n".join(faults))
        raise


def _extract_ids(reply: Any) -> tuple[str, str, str]:
    """Return the room code, match id and tournament id in a response. Each may be empty."""
    room, tournament = getattr(reply, "room", None), getattr(reply, "tournament", None)
    match_id = getattr(room or tournament or reply, "match_id", "")
    return room.code if room else "", match_id, tournament.id if tournament else ""
