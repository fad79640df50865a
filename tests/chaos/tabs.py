"""A simulated browser tab, which plays over the web gateway's WebSocket protocol."""

import asyncio
from contextlib import suppress
from itertools import count

import aiohttp

from goldtower_web.connection import KEEPALIVE_SECONDS
from goldtower_web.plain import plain
from tests.chaos.history import TabObservation

WATCH = 0
PAUSE_SECONDS = 0.2


class Tab:
    def __init__(self, player, match_id, resign_at):
        self._player, self._match_id, self._resign_at = player, match_id, resign_at
        self._observation = player.chaos_history.add_observation(
            match_id, player.id, TabObservation
        )
        self._ids, self._unanswered, self._decided = count(WATCH + 1), {}, set()
        self._cursor, self._has_ended = "", False

    async def play(self, gateways):
        async with aiohttp.ClientSession() as http:
            while not self._has_ended or self._unanswered:
                origin = f"http://{self._player.rng.choice(gateways).address}"
                with suppress(aiohttp.ClientError, ConnectionError, TimeoutError):
                    async with asyncio.timeout(KEEPALIVE_SECONDS):
                        self._socket = await http.ws_connect(f"{origin}/socket", origin=origin)
                    async with self._socket:
                        await self._exchange_messages()
                await asyncio.sleep(PAUSE_SECONDS)

    async def _exchange_messages(self):
        """Exchange messages until the match ends with no call pending, or the socket fails."""
        await self._send(next(self._ids), "resume", **self._build_session())
        await self._send(WATCH, "watch", match_id=self._match_id, cursor=self._cursor)
        for id_, (call, arguments) in self._unanswered.items():
            await self._send(id_, call, **arguments)
        while not self._has_ended or self._unanswered:
            frame = await self._socket.receive(timeout=2 * KEEPALIVE_SECONDS)
            if frame.type is not aiohttp.WSMsgType.TEXT:
                return
            reply = frame.json()
            if reply.get("error", {}).get("reason") == "UNREACHABLE":
                return
            if "item" in reply:
                await self._handle_update(reply["item"])
            elif "id" in reply:
                self._handle_reply(reply)

    async def _handle_update(self, update):
        self._cursor = update["cursor"]
        self._observation.record_update(update)
        view = update["view"]
        if not view or not view["game"]["legal_moves"] or view["decision"]["id"] in self._decided:
            return
        self._decided.add(view["decision"]["id"])
        call, arguments = "resign", {"match_id": self._match_id}
        if not self._player.is_leaving and view["seq"] < self._resign_at:
            move = self._player.rng.choice(view["game"]["legal_moves"])["text"]
            call, arguments = (
                "play",
                arguments | {"decision_id": view["decision"]["id"], "move": move},
            )
        self._unanswered[id_ := next(self._ids)] = call, arguments
        await asyncio.sleep(self._player.rng.random() * self._player.thinking_seconds)
        await self._send(id_, call, **arguments)

    def _handle_reply(self, reply):
        self._has_ended |= reply["id"] == WATCH
        call, arguments = self._unanswered.pop(reply["id"], (None, None))
        if error := reply.get("error"):
            if not call or error["reason"] not in ("STALE_DECISION", "MATCH_OVER"):
                self._player.chaos_history.unexpected_errors.append(f"in a tab: {error}")
            if reply["id"] == WATCH:
                self._observation.failure = str(error)
        elif call == "play":
            self._observation.moves.append((reply["result"], arguments["move"]))
        elif call == "resign":
            self._observation.resigned = True

    def _build_session(self):
        session = plain(self._player.client.session)
        return {name: session[name] for name in ("access_token", "refresh_token", "player")}

    async def _send(self, id_, call, **arguments):
        await self._socket.send_json({"id": id_, "call": call, "arguments": arguments})
