"""Hashing and checking passwords, with a limit on wrong guesses."""

import unicodedata
from functools import partial
from typing import Final

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from goldtower_backend.access import AccessStore
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import normalize_text
from goldtower_game.accounts.hash_queue import HashQueue
from goldtower_game.contract.errors import Reason, RequestError, build_attempts_error

LENGTHS: Final = range(8, 257)
MAX_INPUT_LENGTH: Final = 1024  # Checked before normalising, which is quadratic in a run of marks.
TRUSTED_ADDRESS_TTL_MS: Final = 30 * 24 * 3600 * 1000
WINDOW_MS: Final = 5 * 60 * 1000
MAX_ATTEMPTS_PER_NAME: Final = 10
MAX_ATTEMPTS_PER_ADDRESS: Final = 100


class Passwords:
    def __init__(self, access: AccessStore) -> None:
        self._access = access
        self._hasher = PasswordHasher(parallelism=1)
        self._queue = HashQueue()

    async def hash(self, password: str, address: str, *, is_follow_up: bool = False) -> str:
        """Hash a new password. Set `is_follow_up` if the same call has just passed `check`."""
        if len(password) > MAX_INPUT_LENGTH or len(normalize_text(password)) not in LENGTHS:
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate("password_length", "a password has 8 to 256 characters"),
            )
        job = partial(self._hasher.hash, _normalize_password(password))
        return await self._queue.run_job(job, address, is_follow_up=is_follow_up)

    async def check(self, password: str, stored: str | None, account: str, address: str) -> None:
        is_correct = False
        if stored and len(password) <= MAX_INPUT_LENGTH:
            await self.record_attempt(account, address, is_wrong=False)  # No hash past the limit.
            job = partial(self._verify_password, stored, password)
            is_correct = await self._queue.run_job(job, address)
        await self.record_attempt(account, address, is_wrong=not is_correct)
        if not is_correct:
            raise RequestError(
                Reason.WRONG_PASSWORD,
                MessageTemplate("password_wrong", "no account has that name and password"),
            )

    async def record_attempt(self, account: str, address: str, *, is_wrong: bool) -> None:
        """Count an attempt if `is_wrong`. At a limit, raise TOO_MANY_ATTEMPTS either way.

        Call it after verifying and before replying. Then concurrent guesses get no more verdicts
        than the limit, and an attempt that is queued, rejected or cancelled is never counted.
        """
        if await self._access.is_known(account, address):
            account = f"{account} from {address}"  # So that a stranger cannot lock its owner out.
        limits = {
            f"from {address}": MAX_ATTEMPTS_PER_ADDRESS,
            f"for {account}": MAX_ATTEMPTS_PER_NAME,
        }
        for subject, max_count in limits.items():
            if wait_ms := await self._access.count_attempt(
                subject, max_count, WINDOW_MS, int(is_wrong)
            ):
                template = MessageTemplate(
                    "password_attempt_limit",
                    "{maximum} wrong passwords in five minutes: try again in {seconds} seconds",
                )
                raise build_attempts_error(template, max_count, wait_ms)

    async def trust_address(self, account: str, address: str) -> None:
        """Give `address` its own attempt counter for `account`, after a successful sign-in."""
        await self._access.mark_known(account, address, TRUSTED_ADDRESS_TTL_MS)

    def _verify_password(self, stored: str, password: str) -> bool:
        try:
            return self._hasher.verify(stored, _normalize_password(password))
        except VerificationError:
            return False


def _normalize_password(password: str) -> str:
    """Return the password in NFKC, so that keyboards and input modes do not matter."""
    return unicodedata.normalize("NFKC", password)
