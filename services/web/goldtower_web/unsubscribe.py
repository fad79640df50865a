"""The address at the foot of every mail, which stops the mail."""

from collections.abc import Callable
from typing import Final

from aiohttp import web

from goldtower_backend.addresses import normalize_address
from goldtower_backend.rate_limit import RateLimiter
from goldtower_sdk import Client, ServiceError
from goldtower_web.site import HEADERS

PATH: Final = "/unsubscribe/{token:[A-Za-z0-9_.-]{1,600}}"
POSTS_PER_SECOND: Final = 5  # For each address. Each opens a connection to the game service.
PATIENCE_SECONDS: Final = 3.0

_HEADERS: Final = {**HEADERS, "Cache-Control": "no-store"}
_STATUSES: Final = {"BAD_LINK": 400, "BAD_REQUEST": 400, "LIMIT_REACHED": 429}


class UnsubscribeLink:
    """Serves a mail program's one-click POST (RFC 8058), and a person's GET."""

    def __init__(self, game_address: str, address_of: Callable[[web.Request], str]) -> None:
        self._game_address = game_address
        self._address_of = address_of
        self._rate = RateLimiter(POSTS_PER_SECOND)

    def routes(self) -> list[web.RouteDef]:
        return [web.get(PATH, self._lead_to_page), web.post(PATH, self._unsubscribe)]

    async def _lead_to_page(self, request: web.Request) -> web.Response:
        """Changes nothing, since mail scanners fetch every link."""
        page = f"../#/unsubscribe/{request.match_info['token']}"
        return web.Response(status=303, headers={**_HEADERS, "Location": page})

    async def _unsubscribe(self, request: web.Request) -> web.Response:
        address = self._address_of(request)
        if not self._rate.allow(normalize_address(address)):
            text = f"Unsubscribing is limited to {POSTS_PER_SECOND} a second from one address."
            return web.Response(status=429, text=text, headers=_HEADERS)
        client = Client(self._game_address, patience=PATIENCE_SECONDS, forwarded_for=address)
        try:
            async with client:
                await client.unsubscribe_from_mail(request.match_info["token"])
        except ServiceError as error:
            status = _STATUSES.get(error.reason, 503)
            text = "The server is busy. Try again." if status == 503 else error.wording
            return web.Response(status=status, text=text, headers=_HEADERS)
        return web.Response(text="You are unsubscribed.", headers=_HEADERS)
