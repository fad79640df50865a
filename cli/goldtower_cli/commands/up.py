"""`goldtower up`: run everything on this machine."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated, Final

import typer

from goldtower_cli.runtime.directories import get_server_directory

DEFAULT_WEB_PORT: Final = 8080

print_flushed = partial(print, flush=True)


def up(
    host: Annotated[
        str | None,
        typer.Option(
            help="0.0.0.0 lets other machines connect. Default: GOLDTOWER_HOST, or 127.0.0.1."
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="0 takes a free one. Default: GOLDTOWER_PORT, or 50051."
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(envvar="GOLDTOWER_DATA", help="The directory for matches and logs."),
    ] = None,
    play: Annotated[
        bool, typer.Option("--play", help="Also seat you against a bot, and stop when you quit.")
    ] = False,
    web_port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            help="The port of the page, Connect and WebSocket, if it is free. "
            "Default: GOLDTOWER_WEB_PORT, or 8080, or with --port 0, any.",
        ),
    ] = None,
    accept_loss: Annotated[
        bool,
        typer.Option("--accept-loss", help="Start though a store or a file is lost or damaged."),
    ] = False,
) -> None:
    """Run the page, the game service, the matchmaker, bots, notifier and Redis, until Ctrl-C."""
    from goldtower_cli.runtime.event_loop import run_until_signal

    run_until_signal(
        _run_stack(
            get_server_directory(data), play, accept_loss, host=host, port=port, web_port=web_port
        )
    )
    print_flushed("\ngoldtower has stopped. Matches resume when you start it again.")


async def _run_stack(
    data_directory: Path, play: bool, accepts_loss: bool, **flags: str | int | None
) -> None:
    from goldtower_backend.addresses import is_loopback
    from goldtower_backend.settings import load_settings
    from goldtower_cli.stack.settings import StackSettings
    from goldtower_cli.stack.supervisor import run_stack

    settings = load_settings(
        StackSettings, **{name: flags[name] for name in flags if flags[name] is not None}
    )
    host, port, web_port = settings.host, settings.port, settings.web_port
    if web_port is None:
        web_port = DEFAULT_WEB_PORT if port else 0
    if not data_directory.exists():  # noqa: ASYNC240
        print_flushed(f"Creating the data directory {data_directory}")
    async with run_stack(
        data_directory, host, port, print_flushed, web_port=web_port, accepts_loss=accepts_loss
    ) as stack:
        print_flushed(f"Play in your browser: {stack.page_url}")
        if web_port and not stack.page_url.endswith(f":{web_port}"):
            print_flushed(f"  Port {web_port} is busy, so the page has another.")
        print_flushed(f"goldtower is up at {stack.address} (gRPC)")
        print_flushed(f"  Connect and WebSocket (/v1/socket) are at {stack.page_url}")
        if not is_loopback(host):
            print_flushed(f"  It listens on {host}, so other machines can connect, without TLS.")
        print_flushed(f"  play:    goldtower play --server {stack.address}")
        print_flushed(f"  logs:    {stack.logs}")
        if play:
            from goldtower_cli.terminal.play.play_loop import play_in_terminal
            from goldtower_cli.terminal.session.play_options import PlayOptions

            await play_in_terminal(PlayOptions(stack.address))
        else:
            for service, url in stack.metrics_urls.items():
                print_flushed(f"  metrics: {url} ({service})")
            print_flushed("Press Ctrl-C to stop.")
            await asyncio.Event().wait()
