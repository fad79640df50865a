"""The implementation of `goldtower tournament`, except `follow`."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_cli.formatting.display_names import PlayerKind, format_name, format_title
from goldtower_cli.runtime.event_loop import run_or_exit
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.players.profiles import print_pages, write_output
from goldtower_cli.terminal.rendering.player_names import format_player_name
from goldtower_cli.terminal.session.connection import open_client, open_signed_in_client
from goldtower_cli.terminal.session.passwords import ask_confirmation
from goldtower_cli.terminal.session.player_lookup import resolve_player
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder, SavedPlayers
from goldtower_cli.terminal.tournaments import tournament_text as lines
from goldtower_sdk import Client


class TournamentCommands:
    """Runs the tournament commands. Read-only commands never create a guest."""

    def __init__(self, server: str, name: str) -> None:
        self._saved_players = SavedPlayers(server)
        self._name = name
        self._commands = CommandLineBuilder(self._saved_players, name)
        self._screen = Screen()

    def show_list(self, finished: bool) -> None:
        async def operation(client: Client) -> None:
            async def fetch_page(cursor: str) -> tuple[list[str], str]:
                page = await client.tournaments(cursor=cursor, finished=finished)
                entries = map(lines.describe_entry, page.tournaments)
                return [line for entry in entries for line in entry], page.next_cursor

            await print_pages(self._screen, fetch_page, tr("tournament.none"))
            self._suggest_commands(
                "tournament.how_to_enter", ["show", "ID"], ["join", "ID"], ["create", "NAME"]
            )

        self._run_with_client(operation)

    def create(self, call: Callable[[Client], Awaitable[pb.Tournament]]) -> None:
        async def operation(client: Client) -> None:
            self._print_overview(tournament := await call(client))
            self._screen.print_lines("", tr("tournament.how_to_join"))
            join_command = self._saved_players.build_command_line(
                "tournament", "join", tournament.id
            )
            self._screen.print_unwrapped(f"  {join_command}")
            if not tournament.HasField("starts_at"):
                self._suggest_commands("tournament.how_to_start", ["start", tournament.id])

        self._run_with_client(operation, as_guest=True)  # The server then requires an account.

    def show(self, tournament_id: str, round_number: int | None) -> None:
        async def operation(client: Client) -> None:
            tournament = await client.tournament(tournament_id)
            if round_number and round_number > tournament.round:
                exit_with_error(tr("tournament.no_such_round", round=round_number), EXIT_BAD_INPUT)
            self._print_overview(tournament)
            player_id = client.session.player.id if client.session else ""
            self._print_rows(lines.describe_standings(tournament, player_id))
            if shown_round := round_number or tournament.round:
                self._show_round(tournament, shown_round)

        self._run_with_client(operation)

    def join(self, tournament_id: str) -> None:
        async def operation(client: Client) -> None:
            tournament = await client.join_tournament(tournament_id)
            self._screen.print_lines(tr("tournament.joined", name=format_title(tournament.name)))
            self._screen.print_lines(lines.describe_state(tournament))
            self._suggest_commands("tournament.how_to_follow", ["follow", tournament.id])

        self._run_with_client(operation, as_guest=True)

    def withdraw(self, tournament_id: str) -> None:
        async def operation(client: Client) -> None:
            status = (await client.tournament(tournament_id)).status
            if status not in (pb.ENTRANT_STATUS_ACTIVE, pb.ENTRANT_STATUS_WITHDRAWN):
                exit_with_error(tr("tournament.not_entered"))
            tournament = await client.leave_tournament(tournament_id)
            self._screen.print_lines(
                tr("tournament.you_withdrew", name=format_title(tournament.name))
            )
            if tournament.join_eligibility == pb.JOIN_ELIGIBILITY_ALLOWED:
                self._screen.print_lines(tr("tournament.may_join_again"))
            if tournament.match_id:
                self._screen.print_lines(tr("tournament.match_goes_on"))
                self._screen.print_unwrapped(
                    f"  {self._commands.build_for_match(tournament.match_id)}"
                )

        self._run_with_client(operation)

    def remove_entrant(self, tournament_id: str, user_input: str) -> None:
        async def operation(client: Client) -> None:
            standings = (await client.tournament(tournament_id)).standings
            entrants = [each.player for each in standings if each.player.id]
            player = (
                resolve_player(self._screen, user_input, entrants) if user_input.strip() else None
            )
            if not player:
                exit_with_error(tr("tournament.nobody_removed"), EXIT_BAD_INPUT)
            await client.leave_tournament(tournament_id, player.id)
            self._screen.print_lines(tr("tournament.you_removed", name=format_player_name(player)))

        self._run_with_client(operation, as_guest=True)

    def start(self, tournament_id: str) -> None:
        async def operation(client: Client) -> None:
            tournament = await client.start_tournament(tournament_id)
            self._screen.print_lines(lines.describe_state(tournament))
            if tournament.round:
                self._show_round(tournament, tournament.round)
            self._suggest_commands("tournament.how_to_follow", ["follow", tournament.id])

        self._run_with_client(operation, as_guest=True)

    def cancel(self, tournament_id: str) -> None:
        if not ask_confirmation(tr("tournament.really_cancel")):
            exit_with_error(tr("tournament.not_cancelled"))

        async def operation(client: Client) -> None:
            self._screen.print_lines(
                lines.describe_state(await client.cancel_tournament(tournament_id))
            )

        self._run_with_client(operation, as_guest=True)

    def export(self, tournament_id: str, file: Path | None) -> None:
        async def operation() -> None:
            async with open_client(self._screen, self._saved_players) as client:
                write_output((await client.export_tournament(tournament_id)).encode(), file)

        run_or_exit(operation())

    def _print_overview(self, tournament: pb.Tournament) -> None:
        self._screen.print_lines(format_title(tournament.name), style="bold gold3")
        self._screen.print_lines(
            *lines.describe_settings(tournament), lines.describe_state(tournament)
        )

    def _show_round(self, tournament: pb.Tournament, round_number: int) -> None:
        self._screen.print_lines("", tr("tournament.round", round=round_number), style="bold")
        for line in lines.describe_round(tournament, round_number):
            self._screen.print_unwrapped(line)
        if active_tables := [
            each for each in tournament.rounds[round_number - 1].tables if not each.ended
        ]:
            self._screen.print_lines("", tr("tournament.how_to_watch"), style="dim")
            self._screen.print_unwrapped(
                f"  {self._saved_players.build_command_line('watch', active_tables[0].match_id)}"
            )

    def _print_rows(self, rows: list[str]) -> None:
        for row in [""] * bool(rows) + rows:
            self._screen.print_unwrapped(row)

    def _suggest_commands(self, key: str, *commands: list[str]) -> None:
        self._screen.print_lines("", tr(key), style="dim")
        for words in commands:
            self._screen.print_unwrapped(f"  {self._commands.build('tournament', *words)}")

    def _run_with_client(
        self, operation: Callable[[Client], Awaitable[None]], as_guest: bool = False
    ) -> None:
        """Run `operation` as the saved player, or else anonymously or `as_guest`."""
        is_saved = self._saved_players.find(self._name).file.exists()
        if self._name.strip() and not (is_saved or as_guest):
            exit_with_error(
                tr("players.no_such_player", name=format_name(self._name, PlayerKind.ACCOUNT))
            )

        async def connect_and_run() -> None:
            async with (
                open_signed_in_client(
                    self._screen, self._saved_players, self._name, save_guest=as_guest
                )
                if is_saved or as_guest
                else open_client(self._screen, self._saved_players)
            ) as client:
                await operation(client)

        run_or_exit(connect_and_run())
