"""`goldtower load`: a load test that plays real matches against a server."""

import asyncio
import json
import math
from typing import TYPE_CHECKING, Annotated, Final

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, Server
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error, sanitize_text

if TYPE_CHECKING:
    from goldtower_cli.load.generator import LoadGenerator
    from goldtower_cli.load.load_statistics import LoadStatistics

MAX_CONCURRENT_MATCHES: Final = 5000
SPARE_FILE_DESCRIPTORS: Final = 100
REDRAW_SECONDS: Final = 0.25


def load(
    matches: Annotated[int, typer.Option(min=1, max=10_000_000, help="How many to play.")] = 20,
    at_once: Annotated[
        int,
        typer.Option(min=1, max=MAX_CONCURRENT_MATCHES, help="The most that are live together."),
    ] = MAX_CONCURRENT_MATCHES,
    think: Annotated[
        float, typer.Option(min=0, max=10, help="A player's mean seconds for a move.")
    ] = 0,
    server: Server = DEFAULT_SERVER,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Play whole matches between new guests, and time their moves. Exits 1 if any fails."""
    from goldtower_backend.lifecycle import raise_open_file_limit
    from goldtower_cli.load.generator import LoadGenerator
    from goldtower_cli.runtime.event_loop import run_until_signal

    if math.isnan(think):
        exit_with_error("--think takes a number from 0 to 10", EXIT_BAD_INPUT)
    needed, allowed = 2 * min(matches, at_once) + SPARE_FILE_DESCRIPTORS, raise_open_file_limit()
    if needed > allowed:
        advice = "lower --at-once, or raise `ulimit -Hn`"
        exit_with_error(
            f"this needs {needed} open files, and {allowed} are allowed: {advice}", EXIT_BAD_INPUT
        )
    generator = LoadGenerator(server, think)
    is_complete = run_until_signal(_run_load_test(server, generator, matches, at_once))
    print(
        json.dumps(_build_json_report(generator.statistics))
        if as_json
        else sanitize_text(_format_report(generator.statistics))
    )
    raise typer.Exit(1 if generator.statistics.errors or not is_complete else 0)


async def _run_load_test(
    server: str, generator: LoadGenerator, match_count: int, concurrency: int
) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from goldtower_sdk import Client

    async with Client(server) as client:  # Fail once on a wrong address, not per match.
        await client.sign_in_as_guest()
    console, statistics = Console(stderr=True), generator.statistics
    with Progress(console=console, transient=True, disable=not console.is_interactive) as progress:
        bar = progress.add_task("Playing", total=match_count)
        async with asyncio.TaskGroup() as group:
            load_task = group.create_task(generator.play_matches(match_count, concurrency))
            while not load_task.done():
                await asyncio.wait([load_task], timeout=REDRAW_SECONDS)
                matches = f"{statistics.match_count} of {match_count} matches"
                description = f"{matches}, {statistics.move_count} moves"
                progress.update(bar, completed=statistics.progress, description=description)


def _build_json_report(statistics: LoadStatistics) -> dict[str, float | None]:
    return {
        "matches": statistics.match_count,
        "moves": statistics.move_count,
        "moves_per_second": round(statistics.moves_per_second, 1),
        "p50_ms": statistics.compute_percentile_ms(50),
        "p99_ms": statistics.compute_percentile_ms(99),
        "errors": statistics.errors.total(),
    }


def _format_report(statistics: LoadStatistics) -> str:
    lines = [
        f"Matches: {statistics.match_count}. Moves: {statistics.move_count}, "
        f"{statistics.moves_per_second:.0f} a second."
    ]
    if statistics.move_count:
        p50, p99 = statistics.compute_percentile_ms(50), statistics.compute_percentile_ms(99)
        lines.append(f"From sending a move to the other seat: p50 {p50:g} ms, p99 {p99:g} ms.")
    lines.append(f"Errors: {statistics.errors.total()}.")
    lines += [f"  {count} x {message}" for message, count in statistics.errors.most_common(5)]
    return "\n".join(lines)
