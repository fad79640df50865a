"""`goldtower tournament`: organise, enter and follow events."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from goldtower_cli.flags import clock_flags, rule_flags
from goldtower_cli.flags.client_flags import (
    DEFAULT_PACE,
    DEFAULT_SERVER,
    Name,
    Pace,
    Server,
    validate_encodable,
)
from goldtower_cli.flags.usage import LocalizedCommand, LocalizedGroup
from goldtower_cli.formatting.start_time import parse_start_time
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr
from goldtower_engine.text import quote_text

if TYPE_CHECKING:
    from goldtower_cli.terminal.tournaments.tournament_commands import TournamentCommands

app = typer.Typer(cls=LocalizedGroup, no_args_is_help=True, help=tr("help.command.tournament"))

TournamentId = Annotated[
    str, typer.Argument(metavar="ID", callback=validate_encodable, help=tr("help.tournament.id"))
]


@app.command("list", cls=LocalizedCommand, help=tr("help.tournament.list"))
def list_tournaments(
    finished: Annotated[
        bool, typer.Option("--finished", help=tr("help.tournament.finished"))
    ] = False,
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_tournament_commands(server, name).show_list(finished)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.create"))
def create(
    title: Annotated[
        str,
        typer.Argument(
            metavar="NAME", callback=validate_encodable, help=tr("help.tournament.title")
        ),
    ],
    seats: Annotated[
        int, typer.Option(metavar="N", min=2, max=4, help=tr("help.tournament.seats"))
    ] = 4,
    rounds: Annotated[
        int, typer.Option(metavar="N", min=1, max=12, help=tr("help.tournament.rounds"))
    ] = 3,
    starts: Annotated[
        str | None, typer.Option(callback=validate_encodable, help=tr("help.tournament.starts"))
    ] = None,
    listed: Annotated[bool, typer.Option("--listed", help=tr("help.tournament.listed"))] = False,
    rated: Annotated[bool, typer.Option("--rated", help=tr("help.tournament.rated"))] = False,
    bots: Annotated[bool, typer.Option("--bots", help=tr("help.tournament.bots"))] = False,
    turn_seconds: clock_flags.TurnSeconds = None,
    reserve_seconds: clock_flags.ReserveSeconds = None,
    turn_days: clock_flags.TurnDays = None,
    reserve_days: clock_flags.ReserveDays = None,
    goal_money: rule_flags.GoalMoney = None,
    start_money: rule_flags.StartMoney = None,
    board: rule_flags.Board = None,
    lock: rule_flags.Lock = None,
    declare_goal: rule_flags.DeclareGoal = False,
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    rules = rule_flags.build_house_rules(goal_money, start_money, board, lock, declare_goal)
    clock_flags.validate_clock_flags(turn_seconds, reserve_seconds, turn_days, reserve_days)
    try:
        starts_at = None if starts is None else parse_start_time(starts, datetime.now(UTC))
    except ValueError:
        exit_with_error(tr("flags.starts", typed=quote_text(starts or "")), EXIT_BAD_INPUT)
    _create_tournament_commands(server, name).create(
        lambda client: client.create_tournament(
            title,
            seats,
            rounds,
            turn_seconds=turn_seconds,
            reserve_seconds=reserve_seconds,
            turn_days=turn_days,
            reserve_days=reserve_days or 0,
            rules=rules,
            rated=rated,
            listed=listed,
            bots_admitted=bots,
            starts_at=starts_at,
        )
    )


@app.command(cls=LocalizedCommand, help=tr("help.tournament.show"))
def show(
    tournament: TournamentId,
    round_number: Annotated[
        int | None,
        typer.Option("--round", metavar="N", min=1, max=12, help=tr("help.tournament.round")),
    ] = None,
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_tournament_commands(server, name).show(tournament, round_number)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.join"))
def join(tournament: TournamentId, name: Name = "", server: Server = DEFAULT_SERVER) -> None:
    _create_tournament_commands(server, name).join(tournament)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.follow"))
def follow(
    tournament: TournamentId,
    name: Name = "",
    pace: Pace = DEFAULT_PACE,
    server: Server = DEFAULT_SERVER,
) -> None:
    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.play.play_loop import play_in_terminal
    from goldtower_cli.terminal.session.play_options import PlayOptions

    if not tournament.strip():
        exit_with_error(tr("flags.tournament"), EXIT_BAD_INPUT)
    run_until_signal(play_in_terminal(PlayOptions(server, name, pace=pace, tournament=tournament)))


@app.command(cls=LocalizedCommand, help=tr("help.tournament.withdraw"))
def withdraw(tournament: TournamentId, name: Name = "", server: Server = DEFAULT_SERVER) -> None:
    _create_tournament_commands(server, name).withdraw(tournament)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.start"))
def start(tournament: TournamentId, name: Name = "", server: Server = DEFAULT_SERVER) -> None:
    _create_tournament_commands(server, name).start(tournament)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.remove"))
def remove(
    tournament: TournamentId,
    entrant: Annotated[
        str,
        typer.Argument(
            metavar="NAME", callback=validate_encodable, help=tr("help.tournament.entrant")
        ),
    ],
    name: Name = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_tournament_commands(server, name).remove_entrant(tournament, entrant)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.cancel"))
def cancel(tournament: TournamentId, name: Name = "", server: Server = DEFAULT_SERVER) -> None:
    _create_tournament_commands(server, name).cancel(tournament)


@app.command(cls=LocalizedCommand, help=tr("help.tournament.export"))
def export(
    tournament: TournamentId,
    file: Annotated[Path | None, typer.Argument(help=tr("help.output"))] = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    _create_tournament_commands(server, "").export(tournament, file)


def _create_tournament_commands(server: str, name: str) -> TournamentCommands:
    from goldtower_cli.terminal.tournaments.tournament_commands import TournamentCommands

    return TournamentCommands(server, name)
