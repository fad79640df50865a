"""Showing ratings and finished matches, and downloading records."""

import shlex
import sys
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from pathlib import Path

from goldtower.v1.matches_pb2 import BotLevel
from goldtower.v1.players_pb2 import BuiltInRating
from goldtower_cli.formatting.display_names import PlayerKind, format_name
from goldtower_cli.runtime.event_loop import run_or_exit
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import describe_os_error, join_list, tr
from goldtower_cli.terminal.console.keyboard import Keyboard, QuitError
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_player_name
from goldtower_cli.terminal.rendering.summaries import (
    describe_head_to_head,
    describe_matches,
    describe_rating,
)
from goldtower_cli.terminal.session.connection import open_signed_in_client
from goldtower_cli.terminal.session.saved_players import SavedPlayers
from goldtower_engine.text import fold_text

HISTORY_PAGE_SIZE = 6  # About a screen of duels.
PROFILE_MATCH_COUNT = 3

type PageFetcher = Callable[[str], Awaitable[tuple[list[str], str]]]
"""Takes a cursor, and returns that page's lines and the next cursor."""


async def show_leaderboard(server: str, bots: bool) -> None:
    screen = Screen()
    async with open_signed_in_client(screen, SavedPlayers(server)) as client:

        async def fetch_page(cursor: str) -> tuple[list[str], str]:
            page = await client.leaderboard(cursor=cursor, bots=bots)
            lines = [
                f"{entry.position:>4}  {format_player_name(entry.profile.player)}: "
                f"{describe_rating(entry.profile.rating)}"
                for entry in page.entries
            ]
            heading = [tr("players.provisional_last")] if lines and not cursor else []
            if page.built_in and not cursor:
                levels = join_list(map(_describe_level, page.built_in))
                heading.insert(0, tr("players.built_in", levels=levels))
                lines = lines or [tr("no_leaders")]
            return heading + lines, page.next_cursor

        await print_pages(screen, fetch_page, tr("no_leaders"))
    if sys.stdout.isatty():
        _print_challenge_command(screen, SavedPlayers(server), "NAME")


def _describe_level(built_in: BuiltInRating) -> str:
    is_known_level = built_in.level in BotLevel.values()
    level = BotLevel.Name(built_in.level).removeprefix("BOT_LEVEL_") if is_known_level else "?"
    return f"{format_name(f'{level} bot', PlayerKind.BOT)} {built_in.rating}"


async def show_profile(server: str, name: str) -> None:
    screen, saved_players = Screen(), SavedPlayers(server)
    is_own = _is_saved_player(saved_players, name)
    async with open_signed_in_client(screen, saved_players, name if is_own else "") as client:
        profile = await client.profile(name="" if is_own else name)
        recent_matches = (
            []
            if is_own
            else (await client.history(PROFILE_MATCH_COUNT, player_id=profile.player.id)).matches
        )
    if profile.player.guest:
        register = saved_players.build_command_line("account", "register", "NAME")
        screen.print_lines(tr("players.unrated", name=format_player_name(profile.player)))
        screen.print_unwrapped(f"  {register}")
    else:
        screen.print_lines(
            f"{format_player_name(profile.player)}: {describe_rating(profile.rating)}"
        )
    if not is_own:
        screen.print_lines(*describe_head_to_head(profile))
        screen.print_lines(*["", tr("rivals.public_matches")] * bool(recent_matches), style="bold")
        for line in describe_matches(recent_matches):
            screen.print_unwrapped(line)
        _print_challenge_command(screen, saved_players, profile.player.name)


def _print_challenge_command(screen: Screen, saved_players: SavedPlayers, name: str) -> None:
    command = saved_players.build_command_line("challenge") + " --" * name.startswith("-")
    screen.print_lines("", tr("rivals.how_to_challenge"), style="dim")
    screen.print_unwrapped(f"  {command} {sanitize_text(shlex.quote(name))}")


async def show_history(server: str, name: str) -> None:
    screen, saved_players = Screen(), SavedPlayers(server)
    is_own = _is_saved_player(saved_players, name)
    async with open_signed_in_client(screen, saved_players, name if is_own else "") as client:
        player_id = "" if is_own else (await client.profile(name=name)).player.id

        async def fetch_page(cursor: str) -> tuple[list[str], str]:
            page = await client.history(HISTORY_PAGE_SIZE, cursor, player_id=player_id)
            return describe_matches(page.matches), page.next_cursor

        await print_pages(screen, fetch_page, tr("no_finished_matches"))


def fetch_record(server: str, name: str, match_id: str) -> str:
    """Fetch a finished match's record, signed in as the saved player `name`."""
    saved_players, record = SavedPlayers(server), ""
    if name.strip() and not saved_players.find(name).file.exists():
        exit_with_error(tr("players.no_such_player", name=format_name(name, PlayerKind.ACCOUNT)))

    async def fetch() -> None:
        nonlocal record
        async with open_signed_in_client(Screen(), saved_players, name) as client:
            record = await client.record(fold_text(match_id))

    run_or_exit(fetch())
    return record


def download_record(server: str, name: str, match_id: str, file: Path | None) -> None:
    write_output(fetch_record(server, name, match_id).rstrip("\n").encode() + b"\n", file)


def write_output(content: bytes, file: Path | None) -> None:
    """Write `content` to `file`, or to standard output if `file` is None or "-"."""
    if file is None or str(file) == "-":
        sys.stdout.buffer.write(content)
        return
    try:
        file.write_bytes(content)
    except OSError as error:
        exit_with_error(tr("files.cannot_write", file=file, why=describe_os_error(error)))


def _is_saved_player(saved_players: SavedPlayers, name: str) -> bool:
    """Return whether the player `name` is saved on this machine."""
    is_saved = saved_players.find(name).file.exists()
    if not is_saved and not name.strip():
        exit_with_error(tr("players.never_played"))
    return is_saved


async def print_pages(screen: Screen, fetch_page: PageFetcher, empty_text: str) -> None:
    """Print a paginated list. In a terminal, ask before fetching each further page."""
    lines, cursor = await fetch_page("")
    for line in lines or [empty_text]:
        screen.print_unwrapped(line)
    if not cursor:
        return
    keyboard = Keyboard()
    is_interactive = keyboard.is_terminal and sys.stdout.isatty()
    with keyboard if is_interactive else nullcontext(), suppress(QuitError):
        while cursor and (
            not is_interactive or await keyboard.confirm(screen, tr("players.more"), default=True)
        ):
            lines, cursor = await fetch_page(cursor)
            for line in lines:
                screen.print_unwrapped(line)
