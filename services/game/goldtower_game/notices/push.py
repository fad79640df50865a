"""Sends one Web Push message, with blocking I/O."""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import Final
from urllib.parse import urlsplit

import requests
from py_vapid import Vapid
from pywebpush import WebPushException, webpush
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from goldtower_game.notices import push_keys
from goldtower_game.notices.errors import (
    PermanentSendError,
    SubscriptionGoneError,
    ThrottledError,
    TransientSendError,
)
from goldtower_game.notices.translator import NoticeTranslator, PendingNotice
from goldtower_game.settings import NoticeSettings
from goldtower_game.sql.push_subscriptions import Subscription

TIMEOUT_SECONDS: Final = 10
DEFAULT_TTL_SECONDS: Final = 24 * 3600  # How long a push service keeps it for a phone that is off.
MAX_TTL_SECONDS: Final = 28 * 24 * 3600  # Google refuses a longer one.
MAX_RETRY_AFTER_SECONDS: Final = 3600
_GONE: Final = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_TRANSIENT: Final = (
    HTTPStatus.UNAUTHORIZED,  # These two refuse our key or contact, which the operator can correct.
    HTTPStatus.FORBIDDEN,
    HTTPStatus.NOT_ACCEPTABLE,  # Windows throttles with it.
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.TOO_MANY_REQUESTS,
)


class Pusher:
    def __init__(self, settings: NoticeSettings) -> None:
        assert settings.push_key is not None
        self._key = Vapid(push_keys.derive_signing_key(settings.push_key.get_secret_value()))
        self._hosts = settings.push_hosts
        # The VAPID subject. The library takes a bare host, with a dot in it.
        host = urlsplit(settings.public_url).hostname or ""
        self._contact = f"https://{host if '.' in host else 'localhost'}"

    def send(self, subscription: Subscription, player_id: str, pending: PendingNotice) -> None:
        if not push_keys.is_listed(subscription.endpoint, self._hosts):
            raise PermanentSendError("its push service is no longer on the list")
        notice, translator = pending.notice, NoticeTranslator(subscription.language)
        message = {
            "title": translator.format_title(notice),
            "body": translator.format_body(pending),
            "tag": notice.subject,
            "path": notice.path,
            "player_id": player_id,
        }
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        ttl = max(1, pending.time_left // 1000) if notice.turn_id else DEFAULT_TTL_SECONDS
        # No `Topic` header: it is not encrypted, and Google keeps only four topics for a device.
        try:
            with requests.Session() as session:
                session.max_redirects = 0  # Or a listed host could send us to any other.
                webpush(
                    {"endpoint": subscription.endpoint, "keys": keys},
                    json.dumps(message, ensure_ascii=False),
                    self._key,
                    {"sub": self._contact},
                    timeout=TIMEOUT_SECONDS,
                    ttl=min(ttl, MAX_TTL_SECONDS),
                    requests_session=session,
                )
        except WebPushException as error:
            headers = {} if error.response is None else error.response.headers
            raise _classify_status(error.status_code or 0, headers.get("Retry-After", "")) from None
        except requests.TooManyRedirects:
            raise PermanentSendError("the push service redirects") from None
        except requests.RequestException as error:
            raise TransientSendError(type(error).__name__) from None  # Its text holds the endpoint.


def _classify_status(status: int, retry_after: str) -> Exception:
    is_transient = status in _TRANSIENT or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    message = f"the push service answered {status}"
    if is_transient and retry_after:
        with suppress(InvalidHeader):
            seconds = min(Retry().parse_retry_after(retry_after), MAX_RETRY_AFTER_SECONDS)
            return ThrottledError(message, round(seconds * 1000))
    kind = (
        SubscriptionGoneError
        if status in _GONE
        else TransientSendError
        if is_transient
        else PermanentSendError
    )
    return kind(message)
