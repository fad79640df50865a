"""Answer a challenge, and wait in the challenger's room."""

import asyncio
from contextlib import aclosing, suppress
from typing import Final

from goldtower.v1 import notices_pb2
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.player_names import format_seat_names
from goldtower_sdk import Client

ROOM_TIMEOUT_SECONDS: Final = 120.0  # The wait for a challenger to start the match.


async def accept_challenge(
    client: Client, screen: Screen, challenge: notices_pb2.Notice, accepts_correspondence: bool
) -> str | None:
    """Accept or decline `challenge`. Return the id of the resulting live match, if any."""
    code, names = challenge.room_code, join_list(format_seat_names(challenge.rivals))
    if not accepts_correspondence and (await client.room(code)).clock.turn_days:
        await client.leave_room(code)
        screen.print_unwrapped(tr("bot_run.declined", names=names))
        return None
    is_rematch = challenge.kind == notices_pb2.NOTICE_KIND_REMATCH
    room = await (client.rematch if is_rematch else client.join_room)(code)
    screen.print_unwrapped(tr("bot_run.accepted", names=names))
    if room.clock.turn_days:
        return None
    return room.match_id or await wait_in_room(client, screen, code)


async def wait_in_room(client: Client, screen: Screen, code: str) -> str | None:
    """Return the id of the room's match, or None if it does not start before the timeout."""
    with suppress(TimeoutError):
        async with (
            asyncio.timeout(ROOM_TIMEOUT_SECONDS),
            aclosing(client.watch_room(code)) as rooms,
        ):
            async for room in rooms:
                if room.match_id:
                    return room.match_id
                if len(room.members) == 1:  # The challenger has left.
                    break
    match_id = await client.leave_room(code)
    screen.print_lines(tr("bot_run.left_room", code=sanitize_text(code)))
    return match_id
