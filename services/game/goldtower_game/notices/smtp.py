"""Sends one mail through the operator's SMTP server, with blocking I/O."""

import base64
import re
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from typing import Final
from urllib.parse import unquote, urlsplit

from goldtower_game.notices.errors import (
    PermanentSendError,
    RecipientDeferredError,
    TransientSendError,
)

TIMEOUT_SECONDS: Final = 20
_LOOPBACK: Final = ("localhost", "127.0.0.1", "::1")
_AUTHENTICATED: Final = 235
# RFC 3463's codes for the recipient's address or mailbox. The basic code does not tell: a server
# also refuses the client, the sender or relaying with a 5xx in reply to RCPT.
_RECIPIENT_REFUSED: Final = re.compile(r"5\.(1\.(1|2|3|6|10)|2\.[12])")
_RECIPIENT_UNRESOLVED: Final = re.compile(r"4\.1\.[12]")


def send_mail(url: str, local_host: str, message: EmailMessage, recipient: str) -> None:
    try:
        with closing(_connect(url, local_host)) as server:
            _authenticate(server, url)
            server.send_message(message, to_addrs=[recipient])
            with suppress(OSError):  # The mail is accepted, and must not be sent again.
                server.quit()
    except smtplib.SMTPRecipientsRefused as error:
        raise classify_reply(*error.recipients[recipient]) from None
    except smtplib.SMTPDataError as error:
        raise classify_reply(error.smtp_code, error.smtp_error) from None
    except OSError as error:  # Retried, as the operator can correct a password or sender.
        raise TransientSendError(f"{type(error).__name__}: {error}") from None


def _connect(url: str, local_host: str) -> smtplib.SMTP:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if parts.scheme == "smtps":
        context = ssl.create_default_context()  # The library's own checks no certificate.
        return smtplib.SMTP_SSL(
            host, parts.port or 465, local_host, timeout=TIMEOUT_SECONDS, context=context
        )
    return smtplib.SMTP(host, parts.port or 587, local_host, timeout=TIMEOUT_SECONDS)


def _authenticate(server: smtplib.SMTP, url: str) -> None:
    parts = urlsplit(url)
    if parts.scheme == "smtp" and parts.query != "tls=off" and parts.hostname not in _LOOPBACK:
        server.starttls(context=ssl.create_default_context())
    if not parts.username:
        return
    user, password = unquote(parts.username), unquote(parts.password or "")
    if (user + password).isascii():
        server.login(user, password)
        return
    server.ehlo_or_helo_if_needed()  # `login` encodes as ASCII, but PLAIN is defined on UTF-8.
    credentials = base64.b64encode(f"\0{user}\0{password}".encode()).decode()
    code, reply = server.docmd("AUTH", f"PLAIN {credentials}")
    if code != _AUTHENTICATED:
        raise smtplib.SMTPAuthenticationError(code, reply)


def classify_reply(code: int, reply: bytes | str) -> Exception:
    """Return the error for a refusal. Its text has only the codes: the rest names the recipient."""
    text = reply if isinstance(reply, str) else reply.decode(errors="replace")
    status = found[0] if (found := re.match(r"[45]\.\d{1,3}\.\d{1,3}", text)) else ""
    message = f"the mail server answered {code} {status}".rstrip()
    if _RECIPIENT_REFUSED.fullmatch(status):
        return PermanentSendError(message)
    return (
        RecipientDeferredError if _RECIPIENT_UNRESOLVED.fullmatch(status) else TransientSendError
    )(message)
