"""A real SMTP server on loopback, which records the mail that it receives."""

import asyncio
import re
import secrets
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from tests.support.players import PASSWORD, create_account_client
from tests.support.waiting import wait_until


class MailServer:
    """An SMTP server on a background thread. `options` are passed to aiosmtpd."""

    def __init__(self, **options):
        (self.port,) = reserve_free_ports(1)
        self.url = f"smtp://{LOOPBACK}:{self.port}"
        self.mails = []
        self.reply = "250 OK"  # A mail is recorded only if the reply is 250.
        self.recipient_replies = {}  # The refusal at RCPT, by address.
        self.is_stalling = False  # If true, DATA never gets a reply.
        self.attempts = 0
        self._options = options

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    def start(self):
        self._server = Controller(self, LOOPBACK, self.port, ready_timeout=60, **self._options)
        self._server.start()

    def stop(self):
        self._server.stop(no_assert=True)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.recipient_replies:
            envelope.rcpt_tos.append(address)
        return self.recipient_replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.attempts += 1
        if self.is_stalling:
            await asyncio.Event().wait()
        if self.reply.startswith("250"):
            mail = message_from_bytes(envelope.content, policy=policy.default)
            mail.raw, mail.recipients = envelope.content, envelope.rcpt_tos
            self.mails.append(mail)
        return self.reply

    def list_mails_to(self, address):
        return [mail for mail in self.mails if address in mail.recipients]

    async def wait_for_link(self, address, part, number=1):
        """Wait for the `number`th mail to `address` with a link containing `part`. Return it."""

        def find_link():
            links = [
                link
                for mail in self.list_mails_to(address)
                for link in extract_links(mail, part)[:1]
            ]
            return links[number - 1 : number]

        return (await wait_until(find_link))[0]


def extract_links(mail, part=""):
    return [link for link in re.findall(r"https?://\S+", mail.get_content()) if part in link]


def generate_mail_address():
    return f"player.{secrets.token_hex(4)}@example.org"


async def create_account_with_address(connect, deployment, **options):
    """Return a client of a new account, and the account's confirmed mail address."""
    client, address = await create_account_client(connect, deployment), generate_mail_address()
    await client.set_mail_address(address, PASSWORD, **options)
    await client.confirm_mail_address(await deployment.mail.wait_for_link(address, "#/confirm/"))
    return client, address
