"""The state of a player's queue tickets and room, updated by background streams."""

import asyncio
import time
from collections.abc import Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.matchmaking_pb2 import SearchProgress
from goldtower.v1.rooms_pb2 import Room
from goldtower_cli.terminal.rendering.clock import to_seconds
from goldtower_sdk import Client, ServiceError
from goldtower_sdk.calls.base import generate_request_id


class Queue(NamedTuple):
    seats: int
    ranked: bool


type WaitTarget = Queue | str
"""Where a player waits: a queue, or a room by its code."""


@dataclass
class Ticket:
    request_id: str
    progress: SearchProgress | None = None


@dataclass(frozen=True)
class PendingOffer:
    id: str
    target: WaitTarget
    needs_answer: bool
    deadline: float  # By the monotonic clock.


class WaitState:
    """Holds a player's tickets and room seat. It prints nothing; each update sets `changed`."""

    def __init__(self, client: Client, asks_first: bool) -> None:
        self._client = client
        self._streams: dict[WaitTarget, asyncio.Task[None]] = {}
        self._offers: dict[WaitTarget, PendingOffer] = {}
        self._accepted_offer_ids: set[str] = set()
        self.asks_first = asks_first
        self.changed = asyncio.Event()
        self.tickets: dict[Queue, Ticket] = {}
        self.room: Room | None = None
        self.ended_waits: list[tuple[WaitTarget, ServiceError]] = []  # Ended by the server.
        self.match_id = ""

    @property
    def is_idle(self) -> bool:
        return not self.tickets and self.room is None

    @property
    def has_offer(self) -> bool:
        return bool(self._offers)

    @property
    def unanswered_offer(self) -> PendingOffer | None:
        open_offers = (each for each in self._offers.values() if each.needs_answer)
        return next((each for each in open_offers if each.id not in self._accepted_offer_ids), None)

    def join_queue(self, queue: Queue) -> None:
        if queue not in self.tickets:
            self.tickets[queue] = Ticket(generate_request_id())
            self._start_stream(queue, self._search_queue(queue))

    def follow_room(self, room: Room) -> None:
        """Watch a room that the player has just entered, replacing any previous room."""
        if self.room:
            self.stop_watching(self.room.code)
        self.ended_waits = [each for each in self.ended_waits if isinstance(each[0], Queue)]
        self.update_room(room)
        if not room.match_id:
            self._start_stream(room.code, self._watch_room(room.code))

    def update_room(self, room: Room) -> None:
        self.room = room
        self._update_offer(room.code, room.offer)
        self.set_match_id(room.match_id)

    def set_match_id(self, match_id: str | None) -> None:
        self.match_id = self.match_id or match_id or ""
        self.changed.set()

    async def enable_ask_first(self) -> None:
        """Make the server ask for confirmation before seating the player, who may be busy."""
        if self.asks_first:
            return
        if self.room and not self.room.clock.turn_days:
            self.update_room(await self._client.join_room(self.room.code, ask_first=True))
        self.asks_first, queues = True, [*self.tickets]
        self.set_match_id(await self.leave_queues())
        for queue in queues if not self.match_id else ():
            self.join_queue(queue)

    async def answer_offer(self, offer: PendingOffer, accept: bool) -> None:
        if accept:
            self._accepted_offer_ids.add(offer.id)
        else:
            self.stop_watching(offer.target)
        try:
            self.set_match_id(await self._client.answer_offer(offer.id, accept))
        except ServiceError as error:
            if error.reason != "OFFER_MISSED":  # The target's stream reports the outcome.
                raise

    async def leave_queues(self) -> str | None:
        """Cancel every ticket. Return the id of a match that started first, if any."""
        match_id, tickets = None, dict(self.tickets)
        for queue in tickets:
            self.stop_watching(queue)
        for ticket in tickets.values():
            match_id = await self._client.cancel_search(request_id=ticket.request_id) or match_id
        return match_id

    async def leave_room(self) -> str | None:
        """Leave the room. Return the id of a match that started first, if any."""
        assert self.room is not None
        code = self.room.code
        self.stop_watching(code)
        return await self._client.leave_room(code)

    def stop_watching(self, target: WaitTarget) -> None:
        """Stop watching `target` locally, without calling the server."""
        if stream := self._streams.pop(target, None):
            stream.cancel()
        self._offers.pop(target, None)
        if isinstance(target, Queue):
            self.tickets.pop(target, None)
        else:
            self.room = None
        self.changed.set()

    def close(self) -> None:
        for target in [*self._streams]:
            self.stop_watching(target)

    def _start_stream(self, target: WaitTarget, coroutine: Coroutine[Any, Any, None]) -> None:
        self._streams[target] = task = asyncio.create_task(self._run_stream(target, coroutine))
        task.add_done_callback(lambda _: coroutine.close())  # It may never have started.

    async def _run_stream(self, target: WaitTarget, coroutine: Coroutine[Any, Any, None]) -> None:
        try:
            await coroutine
        except ServiceError as error:
            self.ended_waits.append((target, error))
            del self._streams[target]
            self.stop_watching(target)

    async def _search_queue(self, queue: Queue) -> None:
        match_id = await self._client.find_match(
            queue.seats,
            ranked=queue.ranked,
            on_progress=partial(self._update_progress, queue),
            request_id=self.tickets[queue].request_id,
            ask_first=self.asks_first,
        )
        self.set_match_id(match_id)

    async def _watch_room(self, code: str) -> None:
        async for room in self._client.watch_room(code):
            self.update_room(room)

    def _update_progress(self, queue: Queue, progress: SearchProgress) -> None:
        self.tickets[queue].progress = progress
        self._update_offer(queue, progress.offer)
        self.changed.set()

    def _update_offer(self, target: WaitTarget, offer: pb.Offer) -> None:
        if offer.id:
            deadline = time.monotonic() + to_seconds(offer.time_left)
            self._offers[target] = PendingOffer(offer.id, target, offer.needs_answer, deadline)
        else:
            self._offers.pop(target, None)
