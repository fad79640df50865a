"""Recovering the result of a call that a page sent again after losing its socket.

If the first attempt took effect, the repeat of these calls is refused because of it. A request id
cannot solve this for all of them: some revoke the very tokens that their repeat is sent with.
"""

from collections.abc import Awaitable, Callable
from typing import Any, Final

from goldtower.v1.accounts_pb2 import Player
from goldtower_sdk import Client, ServiceError


async def first_result(
    client: Client, call: str, arguments: dict[str, Any], refusal: ServiceError
) -> Any:
    """Returns the first attempt's result if that attempt caused `refusal`, or else raises it."""
    reasons, recover = _RECOVERIES.get(call, ((), None))
    if recover is None or refusal.reason not in reasons or client.session is None:
        raise refusal
    return await recover(client, refusal, **arguments)


async def _sign_in_as_before(client: Client, name: str, password: str) -> Player | None:
    """Signs in and returns the player, if the name and password are the same player's."""
    before = client.session
    try:
        player = await client.sign_in(name, password)
    except ServiceError as error:
        if error.reason != "WRONG_PASSWORD":
            raise
        return None
    if before and player.id == before.player.id:
        return player
    client.session = before
    return None


async def _was_ended_by(cause: str, client: Client, refusal: ServiceError) -> bool:
    if refusal.reason == "WRONG_PASSWORD":  # The first call may have ended it only meanwhile.
        try:
            await client.live_match()
        except ServiceError as error:
            refusal = error
    return refusal.metadata.get("cause") == cause


async def _registered(client: Client, refusal: ServiceError, name: str, password: str) -> Player:
    if player := await _sign_in_as_before(client, name, password):
        await client.new_recovery_code(password)  # The first was in the reply that was lost.
        return player
    raise refusal


async def _issued(client: Client, refusal: ServiceError, password: str) -> str:
    name = client.session.player.name if client.session else ""
    was_issued = await _was_ended_by("new_bot_token", client, refusal)
    if not (was_issued and await _sign_in_as_before(client, name, password)):
        raise refusal
    return await client.new_bot_token(password)  # The first was in the reply that was lost.


async def _deleted(client: Client, refusal: ServiceError, password: str = "") -> None:
    if not await _was_ended_by("deleted", client, refusal):
        raise refusal
    client.session = None


async def _signed_out(client: Client, refusal: ServiceError) -> None:
    if not await _was_ended_by("signed_out", client, refusal):
        raise refusal
    client.session = None


async def _started(client: Client, refusal: ServiceError, bots: list[str]) -> str:
    return refusal.metadata["match_id"]


_RECOVERIES: Final[dict[str, tuple[tuple[str, ...], Callable[..., Awaitable[Any]]]]] = {
    "register": (("NAME_TAKEN", "NOT_SIGNED_IN"), _registered),
    "become_bot": (("NOT_SIGNED_IN", "WRONG_PASSWORD"), _issued),
    "new_bot_token": (("NOT_SIGNED_IN", "WRONG_PASSWORD"), _issued),
    "delete_account": (("NOT_SIGNED_IN", "WRONG_PASSWORD"), _deleted),
    "sign_out_everywhere": (("NOT_SIGNED_IN",), _signed_out),
    "start_bot_match": (("ALREADY_IN_MATCH",), _started),
}
