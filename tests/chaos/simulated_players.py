"""Simulated players, which record every update and acknowledgement in a `History`."""

import asyncio
import math
from contextlib import aclosing, asynccontextmanager, suppress

from goldtower_sdk import ServiceError
from tests.support.correspondence import YOUR_TURN
from tests.support.players import register_client
from tests.support.waiting import wait_until

TIMEOUT_SECONDS = 300


class SimulatedPlayer:
    def __init__(self, client, chaos_history, rng):
        self.client, self.chaos_history, self.rng = client, chaos_history, rng
        self.thinking_seconds = 0.0
        self.is_leaving = False
        self.attempts_second_matches = True
        self.can_attend = True
        self.gateways = []
        self.browser = None  # Their push subscription, if they have one.
        self.notice_timeout_seconds = TIMEOUT_SECONDS

    @property
    def id(self):
        return self.client.session.player.id

    async def play(self, match_id, resign_at=math.inf, observation=None):
        """Play the match to its end, using either `Attend` or `Watch` and `Play` at random."""
        observation = observation or self.chaos_history.add_observation(match_id, self.id)
        with observation.record_failure():
            await self._play_turns(match_id, resign_at, observation)

    async def _play_turns(self, match_id, resign_at, observation):
        answered, turns = set(), 0
        over_days = observation.notices is not None
        async with self._open_match_stream(match_id) as (updates, play):
            async for update in updates:
                observation.record_update(update)
                view = update.view
                if update.HasField("reset"):
                    answered.clear()
                if not view.game.legal_moves or view.decision.id in answered:
                    continue
                answered.add(view.decision.id)
                if over_days and view.seq not in dict(observation.moves):
                    await self._wait_for_turn_notice(observation, turns := turns + 1)
                await self.think(view)
                # Either is refused if a rival's resignation has just ended the match.
                with suppress_reasons("STALE_DECISION", "MATCH_OVER"):
                    if self.is_leaving or view.seq >= resign_at:
                        await self.client.resign(match_id)
                        observation.resigned = True
                    else:
                        text = self._choose_move(view.game.legal_moves)
                        observation.moves.append((await play(view, text), text))
                may_try = (
                    self.attempts_second_matches and not observation.resigned and not over_days
                )
                if self.rng.random() < 0.02 and may_try:
                    await self.attempt_second_match(match_id)

    async def play_over_days(self, match_id, resign_at):
        """Play a correspondence match. Wait for each turn's notice, with a timeout."""
        observation = self.chaos_history.add_observation(match_id, self.id)
        observation.notices = []

        async def read_inbox():
            async with aclosing(self.client.inbox()) as inbox:
                async for notice in inbox:
                    if (notice.kind, notice.match_id) == (YOUR_TURN, match_id):
                        observation.notices.append(notice.id)

        async with asyncio.TaskGroup() as tasks:
            reading = tasks.create_task(read_inbox())
            await self.play(match_id, resign_at, observation)
            reading.cancel()

    async def _wait_for_turn_notice(self, observation, turns):
        def is_notified():
            if self.browser:
                pushed = [(each["tag"], each["title"]) for each in self.browser.messages]
                observation.pushes = pushed.count((observation.match_id, "Your turn"))
            return len(observation.notices) >= turns and (
                not self.browser or observation.pushes >= turns
            )

        with suppress(TimeoutError):
            async with asyncio.timeout(self.notice_timeout_seconds):
                await wait_until(is_notified)

    async def think(self, view):
        await asyncio.sleep(self.rng.random() * self.thinking_seconds)

    async def attempt_second_match(self, first):
        with suppress_reasons("ALREADY_IN_MATCH"):
            second = await self.client.start_bot_match(["random"])
            self.chaos_history.overlaps.append(
                (self.id, first, (await self.client.view(first)).seq)
            )
            await self.play(second, resign_at=0)

    async def spectate_match(self, match_id):
        observation = self.chaos_history.add_observation(match_id, None)
        with observation.record_failure():
            async for update in self.client.watch(match_id, from_start=True, spectate=True):
                observation.record_update(update)

    async def search(self, seats, ranked, stop_event):
        """Search for a match. Return its id, or None if the search was cancelled first."""
        searching = asyncio.create_task(self.client.find_match(seats, ranked=ranked))
        waits = [searching, asyncio.create_task(stop_event.wait())]
        # Cancel 20% of the searches early, to race the matchmaker.
        timeout = self.rng.random() if self.rng.random() < 0.2 else None
        await asyncio.wait(waits, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        found = searching.done()
        for task in waits:
            task.cancel()
        return searching.result() if found else await self.client.cancel_search()

    def choose_resign_seq(self):
        """Return the step at which to resign. A game has about 300, so 90% are cut short."""
        return math.inf if self.rng.random() < 0.1 else self.rng.randrange(2, 60)

    def _choose_move(self, legal_moves):
        verb = self.rng.choice(sorted({legal.move.verb for legal in legal_moves}))
        return self.rng.choice([each.text for each in legal_moves if each.move.verb == verb])

    @asynccontextmanager
    async def _open_match_stream(self, match_id):
        if self.can_attend and self.rng.random() < 0.5:
            async with self.client.attend(match_id, from_start=True) as table:
                yield table, table.play
        else:
            async with aclosing(self.client.watch(match_id, from_start=True)) as updates:
                yield updates, self.client.play


class suppress_reasons(suppress):
    def __init__(self, *reasons):
        self._reasons = reasons

    def __exit__(self, kind, error, traceback):
        return isinstance(error, ServiceError) and error.reason in self._reasons


async def create_player(client, chaos_history, rng, with_account=False):
    await (register_client(client) if with_account else client.sign_in_as_guest())
    return SimulatedPlayer(client, chaos_history, rng)
