"""Builds the archive package's components."""

from functools import partial

from goldtower_backend.tasks import (
    ReviewStore,
)
from goldtower_game.archive.archiver import archive_match
from goldtower_game.archive.finished import FinishedMatches
from goldtower_game.archive.reviews import Reviews
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.limits.components import LimitComponents
from goldtower_game.matches.components import MatchComponents


class ArchiveComponents:
    def __init__(
        self, infrastructure: Infrastructure, limits: LimitComponents, matches: MatchComponents
    ) -> None:
        database, review_store = infrastructure.database, ReviewStore(infrastructure.store)
        self.finished = FinishedMatches(database, matches.repository)
        self.reviews = Reviews(review_store, database, self.finished, matches.tasks, limits.quotas)
        self.on_match_ended = partial(archive_match, database)
