"""Executes the outbox's deliveries, in the notifier.

Delivery is at-least-once: a message is marked as sent only after it is accepted.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final

import structlog
from prometheus_client import Counter, Gauge

from goldtower_backend.access import AccessStore
from goldtower_backend.errors import RedisUnavailableError
from goldtower_backend.formats import CorruptDataError, UnsupportedFormatError
from goldtower_backend.matches import MatchStore
from goldtower_backend.notices import Channel, InboxStore, Outbox, StoredInbox
from goldtower_backend.notices.inboxes import SentMarker
from goldtower_backend.redis.store import Store
from goldtower_game.accounts.tokens import Tokens
from goldtower_game.matches.one_off_reads import read_turn_time_left
from goldtower_game.notices.errors import (
    PermanentSendError,
    RecipientDeferredError,
    SubscriptionGoneError,
    ThrottledError,
    TransientSendError,
)
from goldtower_game.notices.mail import Mailer
from goldtower_game.notices.notice import Notice, list_open_notices, refresh_rival_names
from goldtower_game.notices.push import Pusher
from goldtower_game.notices.timing import NoticeTiming
from goldtower_game.notices.translator import PendingNotice
from goldtower_game.settings import NoticeSettings
from goldtower_game.sql import mail_address_changes, mail_addresses, push_subscriptions
from goldtower_game.sql.database import Database, DatabaseUnavailableError
from goldtower_game.sql.push_subscriptions import Subscription

MAX_NOTICE_AGE_MS: Final = (
    2 * 24 * 3600 * 1000
)  # After that, only a turn that waits is still worth sending.
ACCOUNT_MAIL_EXPIRY_MS: Final = 24 * 3600 * 1000  # For a confirmation or a reset.
# Short enough that a mistyped address never makes the outbox late, at five minutes.
DEFERRED_RECIPIENT_EXPIRY_MS: Final = 3 * 60 * 1000
MAILBOX: Final = "mail"  # As a destination. Each browser's is its subscription's id.
DELIVERIES: Final = Counter(
    "goldtower_deliveries_total", "Messages handed over, by outcome.", ["channel", "outcome"]
)
FAILING: Final = Gauge(
    "goldtower_delivery_failing", "1 from a failed message until one is sent.", ["channel"]
)

log = structlog.get_logger()


class Deliveries:
    def __init__(self, store: Store, database: Database, settings: NoticeSettings) -> None:
        self._database = database
        self._outbox = Outbox(store)
        self._inboxes = InboxStore(store)
        self._matches = MatchStore(store)
        self._access = AccessStore(store)
        self._timing = NoticeTiming.from_settings(settings)
        self._pusher = Pusher(settings) if settings.push_key else None
        tokens = Tokens(settings.signing_secrets, access_seconds=0)
        self._mailer = Mailer(settings, tokens) if settings.smtp_url else None
        for channel in Channel:  # A counter that first appears at 1 hides that event from `rate`.
            for outcome in ("sent", "refused", "deferred", "failed"):
                DELIVERIES.labels(channel, outcome)

    async def deliver(self, channel: Channel, member: str) -> None:
        """Attempt one delivery. If it does not finish, the outbox resends its task."""
        try:
            async with self._outbox.acquire_lock(channel, member) as is_acquired:
                if is_acquired:
                    await self._deliver_or_expire(channel, member)
        except (TransientSendError, RedisUnavailableError, DatabaseUnavailableError) as error:
            log.warning("delivery put off", channel=channel, error=str(error))
        except UnsupportedFormatError:
            log.info("delivery left to a newer notifier", channel=channel)

    async def _deliver_or_expire(self, channel: Channel, member: str) -> None:
        try:
            await self._deliver(channel, member)
        except ThrottledError as error:
            await self._outbox.postpone_retry(channel, member, error.delay_ms)
            raise
        except TransientSendError as error:
            if not is_expired(channel, error, await self._outbox.read_wait_ms(channel, member)):
                raise
            log.warning("delivery expired", channel=channel, error=str(error))
            await self._outbox.finish(channel, member)

    async def _deliver(self, channel: Channel, member: str) -> None:
        if channel is Channel.PUSH and self._pusher:
            await self._deliver_push(self._pusher, member)
        elif channel is Channel.PUSH or not self._mailer:
            raise TransientSendError("this notifier lacks a setting that the game service has")
        elif channel is Channel.MAIL:
            await self._deliver_mail(self._mailer, member)
        elif channel is Channel.CONFIRM:
            mailbox = await self._database.read(mail_addresses.get_pending_by_id, member)
            if mailbox:
                await _send_once(channel, self._mailer.send_confirmation, mailbox)
            await self._outbox.finish(channel, member)
        elif channel is Channel.UNDO:
            if change := await self._database.read(mail_address_changes.get_change, member):
                await _send_once(channel, self._mailer.send_undo_link, change)
                await self._database.write(mail_address_changes.mark_notified, member)
            await self._outbox.finish(channel, member)
        else:
            for mailbox in await self._database.read(mail_addresses.list_for_reset, member):
                await _send_once(channel, self._mailer.send_reset, mailbox)
            await self._outbox.finish(channel, member)

    async def _deliver_push(self, pusher: Pusher, player_id: str) -> None:
        inbox, delay = await self._inboxes.read(player_id), self._timing.delays[Channel.PUSH]
        browsers = await self._database.read(push_subscriptions.list_by_player, player_id)
        notices = _list_deliverable(inbox) if browsers else []
        due = [each for each in notices if each.id + delay <= inbox.now]
        stale_destinations = inbox.sent.keys() - {MAILBOX, *(each.id for each in browsers)}
        failure = None
        for browser in browsers:  # One that fails must not hold up the others.
            sent = inbox.sent.get(browser.id, SentMarker())
            try:
                for notice in (each for each in due if each.id > sent.id):
                    await self._push_notice(pusher, browser, player_id, notice)
                    await self._inboxes.mark_sent(
                        player_id, browser.id, notice.id, stale_destinations
                    )
            except SubscriptionGoneError:
                await self._database.write(push_subscriptions.erase, browser.endpoint)
            except TransientSendError as error:
                failure = error
        if failure:
            raise failure
        retry_at = min((each.id + delay for each in notices[len(due) :]), default=0)
        await self._outbox.finish_notices(Channel.PUSH, player_id, inbox.last_id, retry_at)

    async def _push_notice(
        self, pusher: Pusher, browser: Subscription, player_id: str, notice: Notice
    ) -> None:
        for pending in await self._drop_stale_notices([notice]):
            await _send_once(Channel.PUSH, pusher.send, browser, player_id, pending)

    async def _deliver_mail(self, mailer: Mailer, player_id: str) -> None:
        inbox, retry_at = await self._inboxes.read(player_id), 0
        mailbox = await self._database.read(mail_addresses.get_by_player, player_id)
        if mailbox and mailbox.notices:
            sent = inbox.sent.get(MAILBOX, SentMarker())
            covered = [
                each for each in _list_deliverable(inbox) if each.turn_id or each.id > sent.id
            ]
            pending = await self._drop_stale_notices(covered)
            if new_ids := [each.notice.id for each in pending if each.notice.id > sent.id]:
                due_at = min(new_ids) + self._timing.delays[Channel.MAIL]
                retry_at = max(due_at, sent.at + self._timing.mail_interval)
            if 0 < retry_at <= inbox.now:
                pending.sort(key=lambda each: (not each.notice.turn_id, each.time_left))
                await _send_once(Channel.MAIL, mailer.send_notices, mailbox, pending)
                await self._inboxes.mark_sent(player_id, MAILBOX, max(new_ids))
                retry_at = 0
        await self._outbox.finish_notices(Channel.MAIL, player_id, inbox.last_id, retry_at)

    async def _drop_stale_notices(self, notices: list[Notice]) -> list[PendingNotice]:
        """Return `notices` with current names, without those whose turn has been played."""
        pending = []
        for notice in notices:
            shown = await refresh_rival_names(notice, self._access.read_revocation)
            if not notice.turn_id:
                pending.append(PendingNotice(shown))
                continue
            with suppress(CorruptDataError):
                if time_left := await read_turn_time_left(
                    self._matches, notice.match_id, notice.turn_id
                ):
                    pending.append(PendingNotice(shown, time_left))
        return pending


def is_expired(channel: Channel, error: TransientSendError, wait_ms: int) -> bool:
    """Whether to stop retrying. A notice's delivery also ends once `_list_deliverable` drops it."""
    if isinstance(error, RecipientDeferredError):
        return wait_ms >= DEFERRED_RECIPIENT_EXPIRY_MS
    # An undo mail is retried until its link expires, when `get_change` no longer finds it.
    return channel in (Channel.CONFIRM, Channel.RESET) and wait_ms >= ACCOUNT_MAIL_EXPIRY_MS


def _list_deliverable(inbox: StoredInbox) -> list[Notice]:
    """Return the notices to deliver, oldest first. A turn's notice supersedes its match's."""
    notices = [each for each in list_open_notices(inbox) if each.is_delivered]
    waiting = {each.match_id for each in notices if each.turn_id}
    return [
        each
        for each in notices
        if each.turn_id or (each.subject not in waiting and inbox.now - each.id < MAX_NOTICE_AGE_MS)
    ]


async def _send_once[**P](
    channel: Channel, send: Callable[P, None], *args: P.args, **kwargs: P.kwargs
) -> None:
    """Send on a thread. A permanent rejection counts as done."""
    outcome = "failed"
    try:
        await asyncio.to_thread(send, *args, **kwargs)
        outcome = "sent"
    except RecipientDeferredError:
        outcome = "deferred"
        raise
    except PermanentSendError as error:
        outcome = "refused"
        log.warning("delivery refused", channel=channel, error=str(error))
        if isinstance(error, SubscriptionGoneError):
            raise
    finally:
        DELIVERIES.labels(channel, outcome).inc()
        if outcome in ("sent", "failed"):
            FAILING.labels(channel).set(outcome == "failed")
