"""The bot's seat in one match."""

import asyncio
import math
from contextlib import suppress
from random import Random
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_ai.arena import BotError
from goldtower_cli.bot.bot_options import BotOptions
from goldtower_cli.bot.process_pool import BotProcessPool
from goldtower_cli.formatting.narration import PLACE_NAMES
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.outcomes import ARCHIVE_TIMEOUT_SECONDS
from goldtower_cli.terminal.rendering.clock import to_seconds
from goldtower_cli.terminal.rendering.player_names import format_seat_names
from goldtower_cli.terminal.session.service_errors import describe_service_error
from goldtower_engine import Game, Move, RandomChance
from goldtower_sdk import Attendance, Client, ServiceError, read_view

DECISION_TIME_FRACTION: Final = 0.8  # The rest is left for sending a safe move.
MAX_REPORTED_ERRORS: Final = 5  # Distinct errors per match.
_STALE_REASONS: Final = ("STALE_DECISION", "NOT_YOUR_TURN", "MATCH_OVER", "RESIGNED")
_INVALID_MOVE_REASONS: Final = ("ILLEGAL_MOVE", "UNREADABLE_MOVE")


def compute_move_timeout(view: pb.View, timeout_seconds: float) -> float:
    """Return the move function's timeout in seconds. It excludes the clock's reserve."""
    if not view.decision.HasField("time_left"):
        return timeout_seconds
    per_decision_seconds = to_seconds(view.clock.per_decision) or math.inf
    return min(
        timeout_seconds,
        DECISION_TIME_FRACTION * min(per_decision_seconds, to_seconds(view.decision.time_left)),
    )


class BotSeat:
    """Answers one match's decisions with the function's moves, or a safe move if it fails."""

    def __init__(
        self,
        client: Client,
        screen: Screen,
        process_pool: BotProcessPool,
        options: BotOptions,
        match_id: str,
    ) -> None:
        self._client, self._screen, self._process_pool, self._options = (
            client,
            screen,
            process_pool,
            options,
        )
        self._match_id = match_id
        self._reported_errors: set[str] = set()
        self._safe_move_count = 0

    async def play_to_end(self) -> None:
        async with self._client.attend(self._match_id) as stream:
            async for view in stream.decisions():
                await self._answer_decision(view, stream)

    async def play_turn(self) -> None:
        """Play while the seat is to act.

        Uses no stream, because a bot may have 30 correspondence matches.
        """
        while (view := await self._client.view(self._match_id)).game.legal_moves:
            await self._answer_decision(view, self._client)

    async def print_result(self) -> None:
        view = await self._client.view(self._match_id)
        seat, names = view.game.seat, format_seat_names(view.seats)
        opponents = join_list(name for index, name in enumerate(names) if index != seat)
        line = tr(
            "bot_run.result", place=PLACE_NAMES[view.game.result.places[seat]], names=opponents
        )
        if view.rated:
            with suppress(TimeoutError):
                async with asyncio.timeout(ARCHIVE_TIMEOUT_SECONDS):
                    seat_summary = (await self._client.summary(self._match_id)).seats[seat]
                rating = tr(
                    "players.rated",
                    rating=seat_summary.rating,
                    change=f"{seat_summary.rating_change:+}",
                )
                line += rating * seat_summary.HasField("rating")
        line += tr("bot_run.safe_moves", count=self._safe_move_count) * bool(self._safe_move_count)
        self.print_status(line)

    def print_status(self, text: str) -> None:
        self._screen.print_unwrapped(sanitize_text(f"{self._match_id}  {text}"))

    async def _answer_decision(self, view: pb.View, transport: Attendance | Client) -> None:
        if view.seats[view.game.seat].away:
            await self._client.come_back(self._match_id)
        timeout_seconds = compute_move_timeout(view, self._options.time_limit)
        try:
            move = await self._process_pool.choose_move(view.game, timeout_seconds)
            await self._send_move(view, move, transport)
            return
        except BotError as error:
            error_message = str(error)
        except TimeoutError:
            error_message = tr(
                "bot_run.slow",
                seconds=f"{timeout_seconds:.2g}"
                if timeout_seconds < 10
                else round(timeout_seconds),
            )
        except ServiceError as error:
            if error.reason not in _INVALID_MOVE_REASONS:
                raise
            error_message = tr(
                "bot_run.illegal", move=repr(move), why=describe_service_error(error)
            )
        rng = Random()
        safe_move = Game.imagine(read_view(view.game), RandomChance(rng)).choose_safe_move(rng)
        self._safe_move_count += 1
        if (
            error_message not in self._reported_errors
            and len(self._reported_errors) < MAX_REPORTED_ERRORS
        ):
            self._reported_errors.add(error_message)
            warning = tr(
                "bot_run.fault",
                function=self._options.function,
                fault=error_message,
                move=safe_move,
            )
            self._screen.print_warning(sanitize_text(f"{self._match_id}  {warning}"), wrap=False)
        await self._send_move(view, safe_move, transport)

    async def _send_move(
        self, view: pb.View, move: Move | str, transport: Attendance | Client
    ) -> None:
        try:
            await transport.play(view, move)
        except ServiceError as error:
            if error.reason not in _STALE_REASONS:
                raise
