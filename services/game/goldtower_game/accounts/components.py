"""Builds the accounts package's components."""

from collections.abc import Mapping

from goldtower_backend.access import AccessStore, BlockStore, RemovalStore
from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.notices import Outbox
from goldtower_game.accounts.account_mail import AccountMail
from goldtower_game.accounts.accounts import Accounts
from goldtower_game.accounts.bot_tokens import BotTokens
from goldtower_game.accounts.passwords import Passwords
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.accounts.recovery import Recovery
from goldtower_game.accounts.removals import POLL_SECONDS, RemovalConsumer, RemovalDispatcher
from goldtower_game.accounts.sessions import Sessions
from goldtower_game.accounts.tokens import Tokens
from goldtower_game.infrastructure import Infrastructure


class AccountComponents:
    def __init__(self, infrastructure: Infrastructure) -> None:
        settings, store, database = (
            infrastructure.settings,
            infrastructure.store,
            infrastructure.database,
        )
        access, blocks = AccessStore(store), BlockStore(store)
        self._access, self._removals = access, RemovalStore(store)
        passwords = Passwords(access)
        self.tokens = Tokens(settings.signing_secrets, settings.token_seconds)
        self.sessions = Sessions(
            self.tokens, access, self._removals, database, infrastructure.broadcast
        )
        self.mail = AccountMail(access, Outbox(store), bool(settings.smtp_url))
        self.accounts = Accounts(database, self.sessions, passwords, blocks)
        self.profiles = Profiles(database, blocks)
        self.recovery = Recovery(database, self.accounts, passwords, self.tokens, self.mail)
        self.bot_tokens = BotTokens(database, self.accounts)

    def build_removal_job(self, consumers: Mapping[str, RemovalConsumer]) -> PeriodicJob:
        dispatcher = RemovalDispatcher(self._removals, self._access, consumers)
        return PeriodicJob("removals", dispatcher.dispatch_pending, POLL_SECONDS)
