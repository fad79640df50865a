"""`goldtower bot`: run a bot author's program online."""

from typing import Annotated

import typer

from goldtower_backend.lineup import MAX_LIVE_MATCHES
from goldtower_cli.bot.bot_options import BotOptions
from goldtower_cli.flags.client_flags import DEFAULT_SERVER, Server, validate_encodable
from goldtower_cli.flags.search_flags import ThinkSeconds, validate_think_seconds
from goldtower_cli.flags.usage import LocalizedCommand, LocalizedGroup
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr

app = typer.Typer(cls=LocalizedGroup, no_args_is_help=True, help=tr("help.command.bot"))


@app.command(cls=LocalizedCommand, help=tr("help.bot_run.run"))
def run(
    function: Annotated[str, typer.Argument(help=tr("help.bot_run.function"))],
    name: Annotated[
        str, typer.Option(callback=validate_encodable, help=tr("help.bot_run.name"))
    ] = "",
    token: Annotated[
        str,
        typer.Option(
            envvar="GOLDTOWER_BOT_TOKEN", callback=validate_encodable, help=tr("help.bot_run.token")
        ),
    ] = "",
    matches: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**6, help=tr("help.bot_run.matches"))
    ] = None,
    at_once: Annotated[
        int,
        typer.Option(metavar="N", min=1, max=MAX_LIVE_MATCHES, help=tr("help.bot_run.at_once")),
    ] = MAX_LIVE_MATCHES,
    seats: Annotated[
        int, typer.Option(metavar="N", min=2, max=4, help=tr("help.bot_run.seats"))
    ] = 2,
    no_queue: Annotated[bool, typer.Option("--no-queue", help=tr("help.bot_run.no_queue"))] = False,
    tournament: Annotated[
        str,
        typer.Option(metavar="ID", callback=validate_encodable, help=tr("help.bot_run.tournament")),
    ] = "",
    time_limit: Annotated[
        float,
        typer.Option(
            metavar="SECONDS", callback=validate_think_seconds, help=tr("help.bot_run.time_limit")
        ),
    ] = 10,
    think: ThinkSeconds = 0.5,
    server: Server = DEFAULT_SERVER,
) -> None:
    if not (name.strip() or token.strip()):
        exit_with_error(tr("flags.bot_name"), EXIT_BAD_INPUT)
    if tournament and matches:
        exit_with_error(tr("flags.bot_end"), EXIT_BAD_INPUT)

    from goldtower_cli.bot.runner import run_bot
    from goldtower_cli.runtime import event_loop

    options = BotOptions(
        function=function,
        server=server,
        name=name,
        token=token.strip(),
        match_limit=matches,
        max_concurrent_matches=at_once,
        seats=seats,
        queue=not (no_queue or tournament),
        tournament=tournament,
        time_limit=time_limit,
        think_seconds=think,
    )
    event_loop.run_until_signal(run_bot(options))
