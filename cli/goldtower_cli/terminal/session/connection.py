"""Connecting to the server as a saved player."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from goldtower_cli.runtime.failure import exit_with_error
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.session.saved_players import SavedPlayer, SavedPlayers
from goldtower_cli.terminal.session.service_errors import (
    describe_error_with_remedy,
    describe_session_end,
)
from goldtower_sdk import Client, ServiceError


@asynccontextmanager
async def open_client(
    screen: Screen, saved_players: SavedPlayers, saved: SavedPlayer | None = None
) -> AsyncIterator[Client]:
    """Open a client with the session of `saved`, if any. A `ServiceError` exits the command."""
    session = saved.load() if saved else None
    on_link = partial(show_connection_state, screen)
    try:
        async with Client(saved_players.server, session=session, on_link=on_link) as client:
            yield client
    except ServiceError as error:
        exit_with_error(describe_error_with_remedy(error, saved_players, saved))


@asynccontextmanager
async def open_signed_in_client(
    screen: Screen, saved_players: SavedPlayers, name: str = "", *, save_guest: bool = False
) -> AsyncIterator[Client]:
    """Open a client as the saved player or a new guest. An account never falls back to a guest."""
    saved = saved_players.find(name)
    async with open_client(screen, saved_players, saved) as client:
        session = client.session
        has_valid_session = await validate_session(screen, client, saved)
        if not has_valid_session:
            await client.sign_in_as_guest(name)
        if client.session and (has_valid_session or save_guest) and client.session != session:
            saved.save(client.session)
        yield client


async def validate_session(screen: Screen, client: Client, saved: SavedPlayer) -> bool:
    """Return whether the server accepts the session. A rejected guest is warned and signed out."""
    try:
        await client.live_match()
    except ServiceError as error:
        if saved.is_account or error.reason != "NOT_SIGNED_IN":
            raise
        if client.session:
            screen.print_warning(tr("link.guest_gone", why=describe_session_end(error)))
        client.session = None
        return False
    return True


def show_connection_state(screen: Screen, is_connected: bool) -> None:
    text = tr("link.back") if is_connected else tr("reconnecting")
    screen.print_warning(text)
