"""Builds the notices package's components and periodic jobs."""

from functools import partial

from goldtower_backend.lifecycle import PeriodicJob
from goldtower_backend.notices import Channel, InboxStore, Outbox
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.matches.components import MatchComponents
from goldtower_game.notices.dispatch import (
    DISPATCH_SECONDS,
    dispatch_deliveries,
)
from goldtower_game.notices.inboxes import Inboxes
from goldtower_game.notices.posting import NoticePoster
from goldtower_game.notices.preferences import Preferences
from goldtower_game.notices.timing import NoticeTiming


class NoticeComponents:
    def __init__(
        self, infrastructure: Infrastructure, accounts: AccountComponents, matches: MatchComponents
    ) -> None:
        settings, store = infrastructure.settings, infrastructure.store
        inbox_store, outbox = InboxStore(store), Outbox(store)
        self.poster = NoticePoster(inbox_store, NoticeTiming.from_settings(settings))
        self.inboxes = Inboxes(inbox_store, accounts.sessions, infrastructure.broadcast)
        self.preferences = Preferences(
            infrastructure.database, accounts.accounts, accounts.tokens, accounts.mail, settings
        )
        dispatch = partial(dispatch_deliveries, outbox, matches.tasks)
        self.jobs = [
            PeriodicJob("outbox", partial(dispatch, channel), DISPATCH_SECONDS)
            for channel in Channel
        ]
