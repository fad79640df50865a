"""Builds the social package's components."""

from goldtower_backend.access import BlockStore
from goldtower_backend.matches.phrases import PhraseStore
from goldtower_backend.notices import InboxStore
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.archive.components import ArchiveComponents
from goldtower_game.infrastructure import Infrastructure
from goldtower_game.lobby.components import LobbyComponents
from goldtower_game.matches.components import MatchComponents
from goldtower_game.social.blocks import Blocks
from goldtower_game.social.phrases import Phrases
from goldtower_game.social.reports import Reports


class SocialComponents:
    def __init__(
        self,
        infrastructure: Infrastructure,
        accounts: AccountComponents,
        matches: MatchComponents,
        lobby: LobbyComponents,
        archive: ArchiveComponents,
    ) -> None:
        store, blocks = infrastructure.store, BlockStore(infrastructure.store)
        self.phrases = Phrases(
            PhraseStore(store), matches.repository, blocks, infrastructure.broadcast
        )
        self.blocks = Blocks(
            blocks,
            accounts.profiles,
            accounts.sessions,
            InboxStore(store),
            lobby.consumers.sweep_rooms_of,
        )
        self.reports = Reports(
            infrastructure.database, matches.repository, archive.finished, lobby.room_repository
        )
