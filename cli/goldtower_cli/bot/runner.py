"""The bot's main loop: find matches, and run a task that plays each."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import closing, suppress
from functools import partial
from typing import Any, Final

from cachebox import LRUCache

from goldtower.v1 import notices_pb2
from goldtower.v1.matches_pb2 import MyMatch
from goldtower.v1.tournaments_pb2 import ENTRANT_STATUS_ACTIVE
from goldtower_ai.arena import BotError
from goldtower_backend.lineup import MAX_LIVE_MATCHES
from goldtower_cli.bot.authentication import sign_in_bot
from goldtower_cli.bot.bot_options import BotOptions
from goldtower_cli.bot.challenges import accept_challenge, wait_in_room
from goldtower_cli.bot.process_pool import BotProcessPool
from goldtower_cli.bot.seat import BotSeat
from goldtower_cli.formatting.display_names import format_title
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_player_name
from goldtower_cli.terminal.session.connection import show_connection_state
from goldtower_cli.terminal.session.leaving import EXIT_CALL_TIMEOUT_SECONDS
from goldtower_cli.terminal.session.saved_players import SavedPlayers
from goldtower_cli.terminal.session.service_errors import (
    describe_error_with_remedy,
    describe_service_error,
    describe_session_end,
)
from goldtower_cli.terminal.tournaments.tournament_text import describe_own_place
from goldtower_sdk import Client, ServiceError

POLL_SECONDS: Final = 3.0  # Notices wake the loop; polling covers a lost notice.
TOURNAMENT_POLL_SECONDS: Final = 30.0
RETRY_SECONDS: Final = 2.0
HANDLED_ID_CACHE_SIZE: Final = 1000

_CHALLENGE_KINDS: Final = (notices_pb2.NOTICE_KIND_INVITED, notices_pb2.NOTICE_KIND_REMATCH)
_TURN_KINDS: Final = (notices_pb2.NOTICE_KIND_YOUR_TURN, notices_pb2.NOTICE_KIND_TIME_SHORT)
_SESSION_ENDED_REASONS: Final = ("NOT_SIGNED_IN", "BANNED")
_MATCH_GONE_REASONS: Final = ("MATCH_ABORTED", "MATCH_NOT_FOUND", "NOT_IN_MATCH", "RESIGNED")


async def run_bot(options: BotOptions) -> None:
    screen, saved_players = Screen(), SavedPlayers(options.server)
    with closing(
        BotProcessPool(options.function, options.think_seconds, MAX_LIVE_MATCHES)
    ) as process_pool:
        try:
            await process_pool.start()
        except BotError as error:
            exit_with_error(str(error), EXIT_BAD_INPUT)
        on_link, runner = partial(show_connection_state, screen), None
        try:
            async with Client(options.server, patience=math.inf, on_link=on_link) as client:
                if options.token:
                    await client.sign_in_as_bot(options.token)
                else:
                    await sign_in_bot(client, screen, saved_players, options.name)
                runner = BotRunner(client, screen, process_pool, options)
                await runner.run()
        except ServiceError as error:
            if error.reason == "NOT_SIGNED_IN":
                reason_text = (
                    describe_session_end(error) if runner else describe_service_error(error)
                )
                exit_with_error(tr("bot_run.signed_out", why=reason_text))
            exit_with_error(describe_error_with_remedy(error, saved_players, None))


class BotRunner:
    """Plays every match that the server lists, and fills spare capacity, challenges first.

    The server's list is the source of truth, so a restart after a crash needs no special handling.
    A bot may wait in only one queue or room, so it leaves the queue to join a challenger's room.
    """

    def __init__(
        self, client: Client, screen: Screen, process_pool: BotProcessPool, options: BotOptions
    ) -> None:
        self._client, self._screen, self._options = client, screen, options
        self._create_seat = partial(BotSeat, client, screen, process_pool, options)
        self._tasks = asyncio.TaskGroup()
        self._changed = asyncio.Event()
        self._notices: list[notices_pb2.Notice] = []
        self._live_match_ids: set[str] = set()
        self._correspondence_match_ids: set[str] = set()
        self._handled_ids: LRUCache[str, bool] = LRUCache(
            HANDLED_ID_CACHE_SIZE
        )  # Matches, notices.
        self._finished_count = 0
        self._live_tournament_count = 0  # The live tournaments that the bot has entered.
        self._is_tournament_over = False
        self._search_task: asyncio.Task[None] | None = None
        self._room_code = ""

    async def run(self) -> None:
        assert self._client.session is not None
        name = format_player_name(self._client.session.player)
        self._screen.print_unwrapped(tr("bot_run.online", name=name))
        try:
            async with self._tasks:
                followers = [self._follow_inbox, self._count_tournaments]
                if self._options.tournament:
                    await self._enter_tournament()
                    followers.append(self._follow_tournament)
                follower_tasks = [
                    self._tasks.create_task(self._run_with_retry(each)) for each in followers
                ]
                while await self._run_with_retry(self._reconcile):
                    with suppress(TimeoutError):
                        async with asyncio.timeout(POLL_SECONDS):
                            await self._changed.wait()
                for task in follower_tasks:
                    task.cancel()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        except asyncio.CancelledError:
            await self._leave_on_interrupt()
            raise
        self._screen.print_lines(tr("bot_run.finished", count=self._finished_count))

    async def _reconcile(self) -> bool:
        """Reconcile local tasks with the server's match list. Return False to stop the loop."""
        self._changed.clear()
        my_matches = await self._client.my_matches()
        for match in my_matches:
            if match.match_id and not match.clock.turn_days:
                self._start_live_match(match.match_id)
            elif match.your_turn and match.match_id not in self._correspondence_match_ids:
                self._correspondence_match_ids.add(match.match_id)
                self._start_task(self._play_turn(match.match_id))
        if read_notice_ids := [
            each.id for each in self._notices if each.kind not in (*_CHALLENGE_KINDS, *_TURN_KINDS)
        ]:
            await self._client.dismiss_notices(read_notice_ids)

        challenge = next((each for each in self._notices if self._is_unanswered(each)), None)
        current_room_code = next((each.room_code for each in my_matches if _is_live_room(each)), "")
        if challenge or current_room_code or not self._has_match_capacity():
            await self._leave_queue()
        if self._has_match_capacity() and not (self._room_code or self._search_task):
            if challenge or current_room_code:
                self._room_code = challenge.room_code if challenge else current_room_code
                self._start_task(self._join_challenge_room(challenge))
            elif self._options.queue:
                self._search_task = self._start_task(self._search_for_match())
        return bool(
            self._count_remaining_matches() > 0
            or self._live_match_ids
            or self._room_code
            or self._search_task
        )

    def _count_remaining_matches(self) -> float:
        """Return the number of live matches left to finish."""
        return (
            0
            if self._is_tournament_over
            else (self._options.match_limit or math.inf) - self._finished_count
        )

    def _has_match_capacity(self) -> bool:
        """Return whether another match may start. One slot is reserved per tournament."""
        capacity = min(
            self._options.max_concurrent_matches,
            MAX_LIVE_MATCHES - self._live_tournament_count,
            self._count_remaining_matches(),
        )
        return len(self._live_match_ids) < capacity

    def _is_unanswered(self, notice: notices_pb2.Notice) -> bool:
        return notice.kind in _CHALLENGE_KINDS and notice.id not in self._handled_ids

    def _start_live_match(self, match_id: str | None) -> None:
        if match_id and match_id not in self._live_match_ids and match_id not in self._handled_ids:
            self._live_match_ids.add(match_id)
            self._start_task(self._play_live_match(match_id))

    async def _play_live_match(self, match_id: str) -> None:
        seat = self._create_seat(match_id)
        seat.print_status(tr("bot_run.playing"))
        try:
            await self._run_with_retry(seat.play_to_end, fatal_reasons=_MATCH_GONE_REASONS)
            await self._run_with_retry(seat.print_result, fatal_reasons=_MATCH_GONE_REASONS)
            self._finished_count += 1
        except ServiceError as error:
            if error.reason not in _MATCH_GONE_REASONS:
                raise
            seat.print_status(describe_service_error(error))
        self._handled_ids[match_id] = True
        self._live_match_ids.remove(match_id)

    async def _play_turn(self, match_id: str) -> None:
        seat = self._create_seat(match_id)
        try:
            await self._run_with_retry(seat.play_turn, fatal_reasons=_MATCH_GONE_REASONS)
            seat.print_status(tr("bot_run.turn_played"))
        except ServiceError as error:
            if error.reason not in _MATCH_GONE_REASONS:
                raise
        self._correspondence_match_ids.remove(match_id)

    async def _search_for_match(self) -> None:
        try:
            self._start_live_match(await self._client.find_match(self._options.seats, ranked=True))
        except ServiceError as error:
            await self._back_off(error, is_quiet=error.reason.startswith("SEARCH_"))
        finally:
            self._search_task = None

    async def _leave_queue(self) -> None:
        if search := self._search_task:
            search.cancel()
            await asyncio.wait([search])
            self._search_task = None
            self._start_live_match(await self._client.cancel_search())

    async def _join_challenge_room(self, challenge: notices_pb2.Notice | None) -> None:
        """Join the room, or rejoin it after a crash, and wait until its match starts."""
        will_stop = self._options.match_limit or self._options.tournament
        try:
            if challenge:
                self._start_live_match(
                    await accept_challenge(self._client, self._screen, challenge, not will_stop)
                )
            else:
                self._start_live_match(
                    await wait_in_room(self._client, self._screen, self._room_code)
                )
        except ServiceError as error:
            await self._back_off(error, is_quiet=error.reason == "NOT_IN_ROOM")
            if error.metadata.get("limit") == "live_matches":
                challenge = None  # Retried when a match has ended.
        if challenge:
            self._handled_ids[challenge.id] = True
        self._room_code = ""

    async def _follow_inbox(self) -> None:
        async for notices in self._client.watch_inbox():
            self._notices = notices
            self._changed.set()

    async def _count_tournaments(self) -> None:
        while True:
            tournaments = (await self._client.tournaments()).tournaments
            entered = [each for each in tournaments if each.status == ENTRANT_STATUS_ACTIVE]
            live = sum(not each.clock.turn_days for each in entered)
            self._live_tournament_count = min(live, MAX_LIVE_MATCHES - 1)
            await asyncio.sleep(TOURNAMENT_POLL_SECONDS)

    async def _enter_tournament(self) -> None:
        tournament = await self._client.tournament(self._options.tournament)
        if tournament.status != ENTRANT_STATUS_ACTIVE:
            await self._client.join_tournament(tournament.id)
        self._screen.print_lines(tr("tournament.joined", name=format_title(tournament.name)))

    async def _follow_tournament(self) -> None:
        assert self._client.session is not None
        async for tournament in self._client.watch_tournament(
            self._options.tournament, send_changes=True
        ):
            self._changed.set()
            if tournament.finished:
                self._screen.print_lines(
                    *describe_own_place(tournament, self._client.session.player.id)
                )
        self._is_tournament_over = True
        self._changed.set()

    async def _leave_on_interrupt(self) -> None:
        """Leave the queue or room after Ctrl-C, so that no match starts without the bot."""
        with suppress(TimeoutError, ServiceError):
            async with asyncio.timeout(EXIT_CALL_TIMEOUT_SECONDS):
                leave_call = self._client.leave_room(self._room_code) if self._room_code else None
                if match_id := await (leave_call or self._client.cancel_search()):
                    self._live_match_ids.add(match_id)
        if self._live_match_ids:
            self._screen.print_lines(tr("bot_run.under_way", count=len(self._live_match_ids)))

    def _start_task(self, operation: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._tasks.create_task(operation)
        task.add_done_callback(lambda _: self._changed.set())
        return task

    async def _run_with_retry[T](
        self, operation: Callable[[], Awaitable[T]], fatal_reasons: tuple[str, ...] = ()
    ) -> T:
        """Retry `operation` after any `ServiceError` whose reason is not in `fatal_reasons`."""
        while True:
            try:
                return await operation()
            except ServiceError as error:
                if error.reason in fatal_reasons:
                    raise
                await self._back_off(error)

    async def _back_off(self, error: ServiceError, is_quiet: bool = False) -> None:
        if error.reason in _SESSION_ENDED_REASONS:
            raise error
        if not is_quiet:
            self._screen.print_warning(
                tr("refused", detail=sanitize_text(describe_service_error(error)))
            )
        await asyncio.sleep(float(error.metadata.get("retry_after_seconds", RETRY_SECONDS)))


def _is_live_room(match: MyMatch) -> bool:
    return not (match.match_id or match.clock.turn_days)
