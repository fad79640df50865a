"""The protocol between a browser tab and the gateway: JSON over a WebSocket.

The page sends `{id, call, arguments}`, with the `player_id` that the call is made for, and `again`
if it has sent that call before; or `{id}` alone to end the call.
It gets any number of `{id, item}` and then `{id, result}` or `{id, error}`.
Each message also says whether the game service is `linked`, and has the `session` if that has
changed, and any new `recovery_code`. A message comes at least every few seconds, so that the page
can detect a dead socket.
"""

import asyncio
import inspect
import json
from collections.abc import Callable, Mapping
from contextlib import aclosing, suppress
from typing import Any, Final, Literal, NoReturn

import grpc
from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import BaseModel, ValidationError

from goldtower_backend import tracing
from goldtower_backend.background import run_in_background
from goldtower_backend.rate_limit import RateLimiter
from goldtower_sdk import Client, ServiceError
from goldtower_web.calls import BrowserSession, start_call
from goldtower_web.failures import failure_reply
from goldtower_web.metrics import CALLS, REJECTED
from goldtower_web.plain import plain
from goldtower_web.repeats import first_result

MAX_MESSAGE_BYTES: Final = 8 * 1024
MESSAGES_PER_SECOND: Final = 20
MAX_OPEN_CALLS: Final = 24  # Up to 11 are streams: the inbox, seven waits, and three at a table.
KEEPALIVE_SECONDS: Final = 5.0  # A page cannot see the socket's own pings.


class Message(BaseModel, strict=True):
    id: int
    call: str | None = None
    arguments: dict[str, Any] = {}
    player_id: str | None = None
    again: bool = False


class BrowserConnection:
    """Serves one tab's socket: runs each call that it sends, and sends back the replies."""

    def __init__(
        self,
        socket: web.WebSocketResponse,
        game_address: str,
        address: str,
        may_name_melds: Callable[[], bool],
        headers: Mapping[str, str],
    ) -> None:
        self._headers = headers
        self._socket = socket
        self._client = Client(game_address, on_link=self._set_linked, forwarded_for=address)
        self._browser_session = BrowserSession(
            self._client,
            lambda session: Client(
                game_address, session=session, patience=0, forwarded_for=address
            ),
            may_name_melds,
        )
        self._calls: dict[int, asyncio.Task[None]] = {}
        self._sent_session = self._client.session
        self._linked = True
        self._message_rate = RateLimiter(MESSAGES_PER_SECOND)

    async def run(self) -> None:
        async with self._client, run_in_background(self._keep_alive()):
            try:
                await self._listen()
            finally:
                calls = list(self._calls.values())
                for call in calls:
                    call.cancel()
                await asyncio.gather(*calls, return_exceptions=True)

    async def _listen(self) -> None:
        async for frame in self._socket:
            if frame.type is WSMsgType.ERROR:
                return
            if violation := self._handle_message(frame.data):
                REJECTED.labels(violation).inc()
                await self._socket.close(
                    code=WSCloseCode.POLICY_VIOLATION, message=violation.encode()
                )
                return
            await asyncio.sleep(0)  # So that calls start in order, and quick ones end.

    def _handle_message(self, data: str | bytes) -> Literal["flood", "garbage"] | None:
        """Starts or ends the call that a message names. Returns any reason to close the socket."""
        if not self._message_rate.allow("messages"):
            return "flood"
        try:
            message = Message.model_validate_json(data)
        except ValidationError:
            return "garbage"
        if running := self._calls.pop(message.id, None):
            running.cancel()
        if message.call is not None:
            if len(self._calls) >= MAX_OPEN_CALLS:
                return "flood"
            self._calls[message.id] = asyncio.create_task(self._answer(message))
        return None

    async def _answer(self, message: Message) -> None:
        try:
            outcome, reply = "ok", {"result": await self._make_call(message)}
        except Exception as error:
            outcome, reply = failure_reply(error)
        CALLS.labels(outcome).inc()
        await self._send({"id": message.id, **reply})
        if self._calls.get(message.id) is asyncio.current_task():
            del self._calls[message.id]

    async def _make_call(self, message: Message) -> Any:
        name, session = message.call or "", self._client.session
        if message.player_id not in (None, session and session.player.id):
            fault = "the player that this call was made for is no longer signed in"
            raise ServiceError(grpc.StatusCode.UNAUTHENTICATED, fault, "NOT_SIGNED_IN")
        call = start_call(self._browser_session, name, message.arguments)
        if inspect.isawaitable(call):
            try:
                with tracing.start_server_span(name, self._headers):
                    result = await call
            except ServiceError as refusal:
                if not message.again:
                    raise
                result = await first_result(self._client, name, message.arguments, refusal)
            if name == "resume":  # The page has these tokens, and may have newer ones.
                self._sent_session = self._client.session
            return plain(result)
        async with aclosing(call):
            async for item in call:
                await self._send({"id": message.id, "item": plain(item)})
        return None

    def _set_linked(self, linked: bool) -> None:
        self._linked = linked

    async def _keep_alive(self) -> NoReturn:
        while True:
            await self._send({})
            await asyncio.sleep(KEEPALIVE_SECONDS)

    async def _send(self, reply: dict[str, Any]) -> None:
        reply["linked"] = self._linked
        if self._client.session is not self._sent_session:
            self._sent_session = self._client.session
            reply["session"] = plain(self._sent_session)
        if self._client.recovery_code:
            reply["recovery_code"], self._client.recovery_code = self._client.recovery_code, ""
        with suppress(ConnectionError):  # `_listen` sees the socket close, and cleans up.
            await self._socket.send_str(json.dumps(reply, separators=(",", ":")))
