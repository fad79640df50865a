"""The screen of a player who follows a tournament, between matches."""

import asyncio
import time
from typing import Final

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.background import run_in_background
from goldtower_cli.formatting.display_names import format_title
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.keyboard import Keyboard
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.clock import to_seconds
from goldtower_cli.terminal.session.service_errors import report_service_errors
from goldtower_cli.terminal.tournaments import tournament_text as lines
from goldtower_engine.text import fold_text
from goldtower_sdk import Client, ServiceError

TOP_STANDINGS_COUNT: Final = 10
COUNTDOWN_SECONDS: Final = (86400, 3600, 1800, 600, 300, 120, 60, 30, 10, 5)  # When to print.


class TournamentScreen:
    """Prints a tournament's changes and round countdowns until the player has a match."""

    def __init__(self, client: Client, screen: Screen, keyboard: Keyboard) -> None:
        assert client.session is not None
        self._player_id = client.session.player.id
        self._client, self._screen, self._keyboard = client, screen, keyboard
        self._changed = asyncio.Event()
        self._tournament = pb.Tournament()
        self._next_round_at: float | None = None  # By the monotonic clock.
        self._failure: ServiceError | None = None
        self._shown_values: dict[str, object] = {}

    async def wait_for_match(self, tournament_id: str, finished_match_ids: set[str]) -> str:
        """Return the id of the player's next match, or "" once the tournament has finished."""
        self._apply_update(await self._client.tournament(tournament_id))
        self._screen.print_lines("", format_title(self._tournament.name), style="bold gold3")
        if not self._tournament.round:
            self._screen.print_lines(*lines.describe_settings(self._tournament))
        async with run_in_background(self._watch_tournament(tournament_id)):
            while not self._failure:
                self._changed.clear()
                tournament = self._tournament
                if tournament.match_id and tournament.match_id not in finished_match_ids:
                    self._screen.ring_bell()
                    self._screen.print_lines(tr("tournament.your_table", round=tournament.round))
                    return tournament.match_id
                if tournament.finished:
                    self._print_rows(lines.describe_standings(tournament, self._player_id))
                    self._screen.print_lines(
                        *lines.describe_own_place(tournament, self._player_id), style="bold"
                    )
                    return ""
                self._show_changes()
                if self._keyboard.is_terminal:
                    self._screen.show_prompt(tr("tournament.prompt"))
                user_input = await self._keyboard.read_line_until(
                    self._changed, self._get_seconds_to_next_countdown()
                )
                if user_input is not None:
                    self._screen.mark_prompt_answered()
                    with report_service_errors(self._screen):
                        await self._handle_input(fold_text(user_input))
        raise self._failure

    async def _watch_tournament(self, tournament_id: str) -> None:
        try:
            async for tournament in self._client.watch_tournament(tournament_id, send_changes=True):
                self._apply_update(tournament)
        except ServiceError as error:
            self._failure = error
            self._changed.set()

    def _apply_update(self, tournament: pb.Tournament) -> None:
        self._tournament, self._next_round_at = tournament, None
        if tournament.HasField("next_round_in") and not tournament.cancelled:
            self._next_round_at = time.monotonic() + to_seconds(tournament.next_round_in)
        self._changed.set()

    def _show_changes(self) -> None:
        tournament, seconds_left = self._tournament, self._get_seconds_to_next_round()
        latest = tournament.rounds[-1] if tournament.rounds else pb.Round()
        active_table_count = sum(not table.ended for table in latest.tables)
        if not tournament.round:
            if self._record_if_changed("entrants", tournament.entrant_count):
                self._screen.print_lines(
                    tr("tournament.entrant_count", count=tournament.entrant_count)
                )
        elif not active_table_count and self._record_if_changed("standings", tournament.round):
            self._print_rows(
                lines.describe_standings(tournament, self._player_id, TOP_STANDINGS_COUNT)
            )
        step = seconds_left is not None and sum(
            seconds_left <= threshold for threshold in COUNTDOWN_SECONDS
        )
        if self._record_if_changed(
            "state", (tournament.round, tournament.cancelled, seconds_left is None, step)
        ):
            self._screen.print_lines(self._describe_state())
        if self._record_if_changed("own round", tournament.round):
            for key, entrants in (("your_bye", latest.byes), ("you_were_busy", latest.busy)):
                if any(
                    tournament.standings[index].player.id == self._player_id for index in entrants
                ):
                    self._screen.print_lines(tr(f"tournament.{key}"), style="yellow")
        if active_table_count and self._record_if_changed(
            "playing", (tournament.round, active_table_count)
        ):
            self._screen.print_lines(tr("tournament.tables_left", count=active_table_count))
        if self._record_if_changed("status", tournament.status):
            is_entered = tournament.status == pb.ENTRANT_STATUS_ACTIVE
            self._screen.print_lines(
                tr("tournament.stay" if is_entered else "tournament.looking_on")
            )
            self._screen.print_lines(
                *[tr("tournament.help")] * self._keyboard.is_terminal, style="dim"
            )

    async def _handle_input(self, word: str) -> None:
        client, tournament = self._client, self._tournament
        calls = {
            "join": client.join_tournament,
            "withdraw": client.leave_tournament,
            "start": client.start_tournament,
        }
        if word in calls:
            self._apply_update(await calls[word](tournament.id))
        elif word == "standings":
            self._print_rows(lines.describe_standings(tournament, self._player_id))
        elif word == "tables" and tournament.round:
            self._print_rows(lines.describe_round(tournament, tournament.round))
        elif word in ("", "tables"):
            self._screen.print_lines(self._describe_state())
        else:
            self._screen.print_lines(tr("tournament.help"), style="dim")

    def _describe_state(self) -> str:
        if (seconds_left := self._get_seconds_to_next_round()) is None:
            return lines.describe_state(self._tournament)
        return lines.describe_countdown(self._tournament, seconds_left)

    def _get_seconds_to_next_round(self) -> float | None:
        start_time = self._next_round_at
        return None if start_time is None else max(0.0, start_time - time.monotonic())

    def _get_seconds_to_next_countdown(self) -> float | None:
        seconds_left = self._get_seconds_to_next_round() or 0
        return next(
            (
                seconds_left - threshold
                for threshold in COUNTDOWN_SECONDS
                if threshold < seconds_left
            ),
            None,
        )

    def _record_if_changed(self, topic: str, value: object) -> bool:
        has_changed, self._shown_values[topic] = self._shown_values.get(topic) != value, value
        return has_changed

    def _print_rows(self, rows: list[str]) -> None:
        for row in rows:
            self._screen.print_unwrapped(row)
