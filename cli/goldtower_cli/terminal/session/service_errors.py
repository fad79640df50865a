"""Format `ServiceError`s for the player, with a suggested remedy."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import Final

from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import describe_error_reason, tr, translate_error_message
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.session.saved_players import SavedPlayer, SavedPlayers
from goldtower_sdk import ServiceError

_FINAL_CAUSES: Final = ("deleted", "banned")  # Signing in again would not help.
_CAUSES: Final = ("password_changed", "signed_out", "registered", "new_bot_token", *_FINAL_CAUSES)


def describe_service_error(error: ServiceError) -> str:
    """Return the server's message, translated, or else the generic text for its reason."""
    if error.reason == "ROOM_NOT_FOUND" and "closed" in error.metadata:
        return tr("room.closed")
    return translate_error_message(error.wording) or describe_error_reason(error.reason).rstrip(
        ".。"
    )


def show_service_error(screen: Screen, error: ServiceError) -> None:
    screen.print_lines(
        tr("refused", detail=sanitize_text(describe_service_error(error))), style="yellow"
    )


@contextmanager
def report_service_errors(screen: Screen) -> Iterator[None]:
    """Print and suppress a `ServiceError`. Connection and session errors are re-raised."""
    try:
        yield
    except ServiceError as error:
        if error.reason in ("", "NOT_SIGNED_IN"):
            raise
        show_service_error(screen, error)


async def try_call(reason: str, call: Awaitable[object]) -> bool:
    """Await `call`. Return False if it fails with the error `reason`, and True on success."""
    try:
        await call
    except ServiceError as error:
        if error.reason != reason:
            raise
        return False
    return True


def describe_session_end(error: ServiceError) -> str:
    """Describe why the server no longer accepts a session."""
    cause = error.metadata.get("cause")
    return tr(f"ended.{cause if cause in _CAUSES else 'other'}")


def describe_error_with_remedy(
    error: ServiceError, saved_players: SavedPlayers, saved: SavedPlayer | None
) -> str:
    match error.reason:
        case "" if error.code.name == "UNAVAILABLE":
            return tr("link.no_server", server=saved_players.server)
        case "NOT_SIGNED_IN" if saved and saved.is_account:
            if error.metadata.get("cause") in _FINAL_CAUSES:
                sign_out_command = saved_players.build_command_line(
                    "account", "sign-out", "--name", saved.name
                )
                return tr(
                    "link.account_ended", why=describe_session_end(error), command=sign_out_command
                )
            sign_in_command = saved_players.build_command_line("account", "sign-in", saved.name)
            return tr(
                "link.session_ended", why=describe_session_end(error), command=sign_in_command
            )
        case "NOT_SIGNED_IN":
            return tr("link.guest_ended", why=describe_session_end(error))
        case "ACCOUNTS_ONLY":
            return tr(
                "link.needs_account",
                command=saved_players.build_command_line("account", "register", "NAME"),
            )
        case "SEARCH_REPLACED":
            return tr("link.ticket_replaced")
    return describe_service_error(error)
