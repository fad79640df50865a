"""Leave a queue or a room. Success is reported only after the server confirms it."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Final, Literal

from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen

LEAVE_TIMEOUT_SECONDS: Final = 5.0  # The wait for the server's confirmation.
EXIT_CALL_TIMEOUT_SECONDS: Final = 2.0  # For other best-effort calls made on exit.


async def await_leave_confirmation(
    screen: Screen, call: Awaitable[str | None], target_kind: Literal["queue", "room"]
) -> str | None:
    """Await `call` and print the outcome. Return the id of a match that started first, if any."""
    is_confirmed, match_id = False, None
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(LEAVE_TIMEOUT_SECONDS):
                match_id, is_confirmed = await call, True
    finally:
        if not is_confirmed:
            screen.print_lines(tr(f"{target_kind}.unconfirmed"), style="yellow")
        elif not match_id:
            screen.print_lines(tr(f"{target_kind}.left"))
    return match_id
