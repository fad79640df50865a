"""Account recovery without the password: by recovery code, or by a mailed link."""

import hmac
from typing import Final

from goldtower_backend.lineup import generate_id
from goldtower_backend.notices import Channel
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.account_mail import AccountMail
from goldtower_game.accounts.accounts import Accounts, build_conflict_error
from goldtower_game.accounts.codes import generate_recovery_code, hash_recovery_code
from goldtower_game.accounts.names import normalize_name
from goldtower_game.accounts.passwords import Passwords
from goldtower_game.accounts.sessions import RevocationCause
from goldtower_game.accounts.tokens import LinkUse, Session, Tokens, build_bad_link_error
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.sql import credentials, mail_address_changes, mail_addresses, players
from goldtower_game.sql.credentials import Credentials
from goldtower_game.sql.database import Database
from goldtower_game.sql.name_keys import compute_name_key
from goldtower_game.sql.players import StoredPlayer

MAX_INPUT_LENGTH: Final = 254


class Recovery:
    """The use cases of recovery. Each that succeeds gives a session and a new recovery code."""

    def __init__(
        self,
        database: Database,
        accounts: Accounts,
        passwords: Passwords,
        tokens: Tokens,
        mail: AccountMail,
    ) -> None:
        self._database = database
        self._accounts = accounts
        self._passwords = passwords
        self._tokens = tokens
        self._mail = mail

    async def request_reset(self, name_or_address: str, limited_address: str | None) -> None:
        """Queue a reset mail. The notifier does the lookup, so timing reveals no account."""
        self._mail.check_enabled()
        key = compute_name_key(name_or_address) if len(name_or_address) <= MAX_INPUT_LENGTH else ""
        if not key or not key.isprintable():
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate(
                    "reset_target_required", "give an account's name, or its mail address"
                ),
            )
        await self._mail.charge_quota(Channel.RESET, limited_address, key)
        await self._mail.send(Channel.RESET, key)

    async def recover_by_code(
        self, request_id: str, name: str, code: str, new_password: str, address: str
    ) -> tuple[Session, str]:
        key = compute_name_key(normalize_name(name))
        stored = await self._database.read(players.get_by_current_or_former_name, key)
        is_correct = hmac.compare_digest(
            (stored and stored.recovery_hash) or "", hash_recovery_code(code)
        )
        if stored and stored.request_id == request_id and not is_correct:
            return await self._accounts.replay_password_change(name, new_password, address)
        # Counted apart from passwords, which its owner has most likely just been guessing.
        await self._passwords.record_attempt(f"recovering {key}", address, is_wrong=not is_correct)
        if stored is None or not is_correct:
            raise RequestError(
                Reason.WRONG_RECOVERY_CODE,
                MessageTemplate(
                    "recovery_code_wrong", "no account has that name and recovery code"
                ),
            )
        return await self._reset(stored, request_id, new_password, address)

    async def recover_by_link(
        self, request_id: str, token: str, new_password: str, address: str
    ) -> tuple[Session, str]:
        """Use a reset link, or an undo link, which also restores the address that received it."""
        link = self._tokens.verify_link(token, LinkUse.RESET, LinkUse.UNDO)
        mailbox = await self._database.read(mail_addresses.get_by_id, link.address_id)
        change = None
        if link.use is LinkUse.UNDO:
            change = await self._database.read(mail_address_changes.get_change, link.address_id)
            mailbox = change.previous if change else mailbox
        stored = (
            await self._database.read(players.get_by_id, mailbox.player_id) if mailbox else None
        )
        if link.use is LinkUse.UNDO:
            is_valid = change is not None and change.changed_at == link.version
        else:
            is_valid = stored is not None and stored.generation == link.version
        if stored and is_valid:
            return await self._reset(stored, request_id, new_password, address, link.address_id)
        if stored and stored.request_id == request_id:
            return await self._accounts.replay_password_change(
                stored.player.name, new_password, address
            )
        raise build_bad_link_error()

    async def _reset(
        self,
        expected: StoredPlayer,
        request_id: str,
        new_password: str,
        address: str,
        mail_address_id: str = "",
    ) -> tuple[Session, str]:
        """`mail_address_id` is that of the link, or empty for a recovery code."""
        if expected.banned:
            raise RequestError(
                Reason.BANNED, MessageTemplate("account_banned", "this account is banned")
            )
        password_hash = await self._passwords.hash(new_password, address)
        code = generate_recovery_code()
        replacement = Credentials(password_hash, hash_recovery_code(code), request_id)
        if mail_address_id:
            change = await self._database.write(
                credentials.set_password_by_mail, expected, replacement, mail_address_id
            )
        else:
            change = await self._database.write(
                credentials.set_password, expected, replacement, generate_id()
            )
        if change is None:
            raise build_conflict_error()
        cause = RevocationCause.PASSWORD_CHANGED
        return await self._accounts.issue_session(
            change.player, cause, address, change.session_id
        ), code
