"""A match between two guests who play random moves on separate connections."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from random import Random
from typing import Final

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower_sdk import Attendance, Client, ServiceError

RECONNECT_TIMEOUT_SECONDS: Final = 30.0
RESIGN_TIMEOUT_SECONDS: Final = 3.0


class ScriptedSeat:
    def __init__(self, client: Client, stream: Attendance) -> None:
        self.client = client
        self.stream = stream
        self.view = pb.View()

    async def wait_for_step(self, seq: int) -> float:
        """Wait until the view reaches step `seq`, and return the `perf_counter` time."""
        while self.view.seq < seq:
            if (update := await anext(self.stream)).HasField("view"):
                self.view = update.view
        return time.perf_counter()


class Duel:
    """A match between two scripted players."""

    def __init__(self, seats: list[ScriptedSeat], rng: Random) -> None:
        self.seats = seats
        self._rng = rng
        self._initial_deck_size = self.view.game.deck_size

    @property
    def view(self) -> pb.View:
        return self.seats[0].view

    @property
    def is_over(self) -> bool:
        return self.view.game.HasField("result")

    @property
    def progress(self) -> float:
        """The fraction of the match played, from 0 to 1, measured by the cards drawn."""
        return 1.0 if self.is_over else 1 - self.view.game.deck_size / self._initial_deck_size

    async def play_move(self) -> float:
        """Play one move. Return the latency in seconds until the other seat received it."""
        mover, opponent = self.seats if self.view.game.legal_moves else reversed(self.seats)
        move, sent_at = self._choose_move(mover.view), time.perf_counter()
        seen_at = asyncio.ensure_future(opponent.wait_for_step(mover.view.seq + 1))
        try:
            await mover.wait_for_step(await mover.stream.play(mover.view, move))
            await seen_at
        finally:
            if not seen_at.cancel():
                seen_at.exception()  # Otherwise asyncio logs it if the mover also failed.
        return seen_at.result() - sent_at

    async def resign_if_unfinished(self) -> None:
        """Resign an unfinished match. If the call fails, the server's clocks end the match."""
        if not self.is_over:
            with suppress(ServiceError, TimeoutError):
                async with asyncio.timeout(RESIGN_TIMEOUT_SECONDS):
                    await self.seats[0].client.resign(self.view.match_id)

    def _choose_move(self, view: pb.View) -> game_pb2.LegalMove:
        """Pick a random verb, then a move. A uniform choice would nearly always be a meld."""
        by_verb: dict[int, list[game_pb2.LegalMove]] = {}
        for legal in view.game.legal_moves:
            by_verb.setdefault(legal.move.verb, []).append(legal)
        return self._rng.choice(self._rng.choice([*by_verb.values()]))


@asynccontextmanager
async def start_duel(
    servers: Sequence[str], rng: Random, with_previews: bool = False
) -> AsyncIterator[Duel]:
    """Start a duel in a private room, so that no real player is paired with it."""
    async with AsyncExitStack() as exit_stack:
        clients = [
            Client(each, patience=RECONNECT_TIMEOUT_SECONDS) for each in (servers[0], servers[-1])
        ]
        for client in clients:
            exit_stack.push_async_callback(client.close)
        for client in clients:
            await client.sign_in_as_guest("Load test")
        host, guest = clients
        code = (await host.create_room(seats=2)).code
        await guest.join_room(code)
        match_id = await host.start_room(code)
        seats = []
        for client in clients:
            stream = client.attend(match_id, previews=with_previews)
            seats.append(ScriptedSeat(client, await exit_stack.enter_async_context(stream)))
        for seat in seats:
            await seat.wait_for_step(1)
        yield Duel(seats, rng)
