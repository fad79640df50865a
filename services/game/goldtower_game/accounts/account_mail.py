"""Rate-limits and queues the mails about an account's address and password."""

from typing import Final

from goldtower_backend.access import AccessStore
from goldtower_backend.notices import Channel, Outbox
from goldtower_engine.messages import MessageTemplate
from goldtower_game.contract.errors import Reason, RequestError, build_attempts_error

HOUR_MS: Final = 3600 * 1000
MAX_MAILS_PER_SUBJECT: Final = 5  # A mailbox, a name or an account.
MAX_MAILS_PER_ADDRESS: Final = 30


class AccountMail:
    def __init__(self, access: AccessStore, outbox: Outbox, is_enabled: bool) -> None:
        self._access = access
        self._outbox = outbox
        self.is_enabled = is_enabled

    def check_enabled(self) -> None:
        if not self.is_enabled:
            raise RequestError(
                Reason.NOT_OFFERED, MessageTemplate("mail_disabled", "this server sends no mail")
            )

    async def charge_quota(self, channel: Channel, address: str | None, *subjects: str) -> None:
        """Count a mail, whether or not it will be sent. An `address` of None is not limited."""
        limits = {f"mail from {address}": MAX_MAILS_PER_ADDRESS} if address else {}
        limits |= {f"{channel} mail for {subject}": MAX_MAILS_PER_SUBJECT for subject in subjects}
        for subject, max_count in limits.items():
            if wait_ms := await self._access.count_attempt(subject, max_count, HOUR_MS):
                template = MessageTemplate(
                    "mail_limit",
                    "such mails are limited to {maximum} an hour: try again in {seconds} s",
                )
                raise build_attempts_error(template, max_count, wait_ms)

    async def send(self, channel: Channel, member: str) -> None:
        await self._outbox.add(channel, member)
