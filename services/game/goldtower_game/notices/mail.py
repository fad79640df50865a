"""Composes and sends notice, confirmation, reset and undo mails. Sending is blocking."""

from collections.abc import Sequence
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from typing import Final
from urllib.parse import urlsplit

from goldtower_backend.lineup import generate_id
from goldtower_game.accounts.tokens import Link, LinkUse, Tokens
from goldtower_game.notices.smtp import send_mail
from goldtower_game.notices.translator import NoticeTranslator, PendingNotice
from goldtower_game.settings import NoticeSettings
from goldtower_game.sql.mail_address_changes import UNDO_SECONDS, AddressChange
from goldtower_game.sql.mail_addresses import MailAddress

# Folding would turn a long link in a header into encoded words, which no mail program follows.
_POLICY: Final = policy.SMTP.clone(refold_source="none")


class Mailer:
    def __init__(self, settings: NoticeSettings, tokens: Tokens) -> None:
        assert settings.smtp_url is not None
        self._smtp_url = settings.smtp_url.get_secret_value()
        self._site = settings.public_url.rstrip("/")
        self._host = urlsplit(self._site).hostname or ""
        self._sender = settings.mail_from or f"goldtower@{self._host}"
        self._tokens = tokens

    def send_notices(self, recipient: MailAddress, notices: Sequence[PendingNotice]) -> None:
        translator = NoticeTranslator(recipient.language)
        turns = [each.notice for each in notices if each.notice.turn_id]
        if len(turns) > 1:
            heading = translator("mail.turns", count=len(turns))
        elif turns or len(notices) == 1:
            heading = translator.format_title(notices[0].notice if not turns else turns[0])
        else:
            heading = translator("mail.news")
        paragraphs = [
            f"{translator.format_title(each.notice)}\n{translator.format_body(each)}\n{self._site}/{each.notice.path}"
            for each in notices
        ]
        # Stable across retries, so that mail clients deduplicate it.
        message_id = f"{recipient.id}.{max(each.notice.id for each in notices)}"
        self._send(recipient, heading, paragraphs, translator("mail.unsubscribe"), message_id)

    def send_confirmation(self, recipient: MailAddress) -> None:
        translator, link = (
            NoticeTranslator(recipient.language),
            self._build_link("#/confirm", LinkUse.CONFIRM, recipient),
        )
        heading, text = translator("mail.confirm_heading"), f"{translator('mail.confirm')}\n{link}"
        self._send(recipient, heading, [text], translator("mail.confirm_stranger"), generate_id())

    def send_reset(self, recipient: MailAddress) -> None:
        translator, link = (
            NoticeTranslator(recipient.language),
            self._build_link("#/reset", LinkUse.RESET, recipient),
        )
        paragraphs = [f"{translator('mail.reset')}\n{link}", translator("mail.reset_stranger")]
        self._send(
            recipient,
            translator("mail.reset_heading"),
            paragraphs,
            translator("mail.unsubscribe"),
            generate_id(),
        )

    def send_undo_link(self, change: AddressChange) -> None:
        recipient, translator = change.previous, NoticeTranslator(change.previous.language)
        link = self._build_link("#/undo", LinkUse.UNDO, recipient, change.changed_at)
        text = f"{translator('mail.undo', days=UNDO_SECONDS // (24 * 3600))}\n{link}"
        paragraphs = [translator("mail.address_changed"), text]
        self._send(
            recipient,
            translator("mail.undo_heading"),
            paragraphs,
            "",
            f"{recipient.id}.{change.changed_at}",
        )

    def _build_link(
        self, path: str, use: LinkUse, recipient: MailAddress, version: int | None = None
    ) -> str:
        link = Link(use, recipient.id, recipient.generation if version is None else version)
        return f"{self._site}/{path}/{self._tokens.issue_link_token(link)}"

    def _send(
        self,
        recipient: MailAddress,
        heading: str,
        paragraphs: list[str],
        footer: str,
        message_id: str,
    ) -> None:
        """`footer` introduces the unsubscribe link. If it is empty, there is no such link."""
        translator = NoticeTranslator(recipient.language)
        greeting = translator(
            "mail.greeting", name=translator.quote_name(recipient.name), site=self._host
        )
        message = EmailMessage(_POLICY)
        message["From"] = self._sender
        message.set_raw("To", recipient.address)
        message["Subject"] = translator("mail.subject", heading=heading)
        message["Date"] = formatdate(usegmt=True)
        message.set_raw("Message-ID", f"<{message_id}@{self._host}>")
        message["Auto-Submitted"] = "auto-generated"
        if footer:
            unsubscribe = self._build_link("unsubscribe", LinkUse.UNSUBSCRIBE, recipient)
            message.set_raw("List-Unsubscribe", f"<{unsubscribe}>")
            message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
            paragraphs = [*paragraphs, f"{footer}\n{unsubscribe}"]
        message.set_content("\n\n".join([greeting, *paragraphs]), cte="quoted-printable")
        send_mail(self._smtp_url, self._host, message, recipient.address)
