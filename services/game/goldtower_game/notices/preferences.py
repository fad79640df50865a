"""An account's push subscriptions and mail settings."""

import re
import unicodedata
from typing import Final, NamedTuple

from goldtower_backend.lineup import Player
from goldtower_backend.notices import Channel
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import quote_text
from goldtower_game.accounts.account_mail import AccountMail
from goldtower_game.accounts.accounts import Accounts, build_conflict_error, check_is_account
from goldtower_game.accounts.tokens import Identity, LinkUse, Tokens, build_bad_link_error
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.notices import push_keys
from goldtower_game.settings import NoticeSettings
from goldtower_game.sql import mail_address_changes, mail_addresses, push_subscriptions
from goldtower_game.sql.database import Database
from goldtower_game.sql.mail_addresses import MailAddress
from goldtower_game.sql.push_subscriptions import Subscription
from goldtower_i18n import LANGUAGES

MAX_ADDRESS_LENGTH: Final = 254
# No quoted names, comments, routes or encoded words, which a mail server might read otherwise.
_ADDRESS: Final = re.compile(
    r"(?!.*=\?)[\w+#$&'*/=?^`{|}~-]+(\.[\w+#$&'*/=?^`{|}~-]*)*@[a-z0-9-]+(\.[a-z0-9-]+)+", re.ASCII
)


class Delivery(NamedTuple):
    push_key: str
    subscriptions: list[Subscription]
    mail_offered: bool
    confirmed_address: MailAddress | None
    pending_address: MailAddress | None


class Preferences:
    """The use cases of delivery. `address` is the caller's own, for limits."""

    def __init__(
        self,
        database: Database,
        accounts: Accounts,
        tokens: Tokens,
        mail: AccountMail,
        settings: NoticeSettings,
    ) -> None:
        self._database = database
        self._accounts = accounts
        self._tokens = tokens
        self._mail = mail
        self._push_hosts = settings.push_hosts
        secret = settings.push_key and settings.push_key.get_secret_value()
        self._push_key = push_keys.derive_public_key(secret) if secret else ""

    async def get_delivery(self, player: Player) -> Delivery:
        subscriptions = await self._database.read(push_subscriptions.list_by_player, player.id)
        served = [each for each in subscriptions if self._is_allowed_endpoint(each.endpoint)]
        confirmed = await self._database.read(mail_addresses.get_by_player, player.id)
        pending = await self._database.read(mail_addresses.get_pending, player.id)
        return Delivery(self._push_key, served, self._mail.is_enabled, confirmed, pending)

    async def subscribe(self, identity: Identity, subscription: Subscription) -> None:
        check_is_account(identity.player)
        if not self._push_key:
            raise RequestError(
                Reason.NOT_OFFERED,
                MessageTemplate("push_disabled", "this server sends no push messages"),
            )
        if not self._is_allowed_endpoint(subscription.endpoint):
            message = MessageTemplate(
                "push_endpoint_not_allowed",
                "endpoint must be an https URL at a push service that this server allows",
            )
            raise RequestError(Reason.BAD_REQUEST, message)
        if not push_keys.are_browser_keys(subscription.p256dh, subscription.auth):
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate(
                    "push_keys_invalid",
                    "p256dh and auth must be a push subscription's keys, in base64url",
                ),
            )
        await self._database.write(
            push_subscriptions.store, identity.player.id, identity.generation, subscription
        )

    async def unsubscribe(self, endpoint: str) -> None:
        await self._database.write(push_subscriptions.erase, endpoint)

    async def unsubscribe_all(self, player: Player) -> None:
        await self._database.write(push_subscriptions.erase_all, player.id)

    async def erase_address(self, identity: Identity) -> None:
        check_is_account(player := identity.player)
        if not await self._database.write(
            mail_address_changes.erase_addresses,
            player.id,
            identity.generation,
            identity.session_id,
        ):
            raise build_conflict_error()
        await self._send_undo_links(player.id)

    async def set_address(
        self,
        identity: Identity,
        raw_address: str,
        password: str,
        language: str,
        notices: bool,
        address: str,
        limited_address: str | None,
    ) -> None:
        check_is_account(player := identity.player)
        self._mail.check_enabled()
        mailbox = _normalize_address(raw_address)
        await self._accounts.verify_password(player, password, address)
        await self._mail.charge_quota(Channel.CONFIRM, limited_address, player.id, mailbox.lower())
        if not await self._database.write(
            mail_addresses.request_address,
            player.id,
            identity.generation,
            identity.session_id,
            mailbox,
            language,
            notices,
        ):
            raise build_conflict_error()
        if pending := await self._database.read(mail_addresses.get_pending, player.id):
            await self._mail.send(Channel.CONFIRM, pending.id)

    async def confirm_address(self, token: str) -> None:
        link = self._tokens.verify_link(token, LinkUse.CONFIRM)
        player_id = await self._database.write(
            mail_address_changes.confirm_pending, link.address_id
        )
        if player_id is None:
            raise build_bad_link_error()
        await self._send_undo_links(player_id)

    async def set_mail_notices(self, player: Player, on: bool, language: str) -> None:
        check_is_account(player)
        if not await self._database.write(mail_addresses.set_notices, player.id, on, language):
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate("mail_address_missing", "this account has no mail address"),
            )

    async def unsubscribe_from_mail(self, token: str) -> None:
        link = self._tokens.verify_link(token, LinkUse.UNSUBSCRIBE)
        if not await self._database.write(mail_addresses.unsubscribe, link.address_id):
            message = MessageTemplate(
                "link_address_replaced",
                "that link is for an address that the account no longer has: "
                "change mail notices in the account's settings",
            )
            raise RequestError(Reason.BAD_LINK, message)

    async def _send_undo_links(self, player_id: str) -> None:
        """Queue them from the log, so that a retry queues any that a failed call did not."""
        if not self._mail.is_enabled:
            return
        for address_id in await self._database.read(
            mail_address_changes.list_unnotified, player_id
        ):
            await self._mail.send(Channel.UNDO, address_id)

    def _is_allowed_endpoint(self, endpoint: str) -> bool:
        return bool(self._push_key) and push_keys.is_listed(endpoint, self._push_hosts)


def parse_language(tag: str) -> str:
    """Return the supported language of a tag such as `ja` or `en-GB`."""
    language = re.split("[-_]", tag.lower())[0] or LANGUAGES[0]
    if language not in LANGUAGES:
        message = MessageTemplate(
            "language_unknown",
            "language must be one of {known}, got {value}",
            value=quote_text(tag),
            known=", ".join(LANGUAGES),
        )
        raise RequestError(Reason.BAD_REQUEST, message)
    return language


def _normalize_address(raw_address: str) -> str:
    text = unicodedata.normalize("NFKC", raw_address.strip()[: MAX_ADDRESS_LENGTH + 1])
    name, _, domain = text.rpartition("@")
    address = f"{name}@{domain.lower()}"
    if len(address) > MAX_ADDRESS_LENGTH or not _ADDRESS.fullmatch(address):
        message = MessageTemplate(
            "mail_address_invalid",
            "that is not a mail address such as name@example.com, in Latin letters",
        )
        raise RequestError(Reason.BAD_REQUEST, message)
    return address
