"""Showing how a match ended: its record and its rating."""

import asyncio
import shlex
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import describe_os_error, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.summaries import describe_rating_limit
from goldtower_cli.terminal.session.saved_records import save_record
from goldtower_sdk import Client

ARCHIVE_TIMEOUT_SECONDS: Final = 20.0  # A match can end while the database is unavailable.


def show_seed_hash(screen: Screen, view: pb.View) -> None:
    screen.print_lines(tr("outcome.seed_hash"), style="dim")
    screen.print_unwrapped(f"  {sanitize_text(view.seed_hash)}")


def show_match_aborted(screen: Screen, mode: pb.Mode.ValueType) -> None:
    screen.print_lines("", tr("refusal.MATCH_ABORTED"), style="yellow")
    if mode == pb.MODE_RANKED:
        screen.print_lines(tr("outcome.dodgers_wait"))


async def save_and_show_record(
    client: Client, screen: Screen, match_id: str, seed_hash: str
) -> None:
    record = await client.record(match_id)
    try:
        file = save_record(match_id, record)
    except OSError as error:
        failure = tr(
            "outcome.not_saved",
            why=describe_os_error(error),
            command=f"goldtower record {match_id}",
        )
        screen.print_lines(sanitize_text(failure), style="yellow")
        return
    screen.print_lines("", tr("outcome.see_again"), style="dim")
    hash_flags = ["--hash", seed_hash] if seed_hash else []
    for words in (["replay", str(file)], ["verify", str(file), *hash_flags]):
        screen.print_unwrapped(f"  goldtower {sanitize_text(shlex.join(words))}")


async def show_rating(client: Client, screen: Screen, view: pb.View) -> bool:
    """Print the player's new rating. Return False if the server does not have it yet."""
    try:
        async with asyncio.timeout(ARCHIVE_TIMEOUT_SECONDS):
            seat = (await client.summary(view.match_id)).seats[view.game.seat]
            provisional = (await client.profile()).rating.provisional
    except TimeoutError:
        screen.print_lines(tr("outcome.rating_late"))
        return False
    rating = tr("your_rating", rating=seat.rating, change=f"{seat.rating_change:+}")
    screen.print_lines("", rating + tr("provisional") * provisional, style="bold")
    screen.print_lines(*describe_rating_limit(seat))
    return True
