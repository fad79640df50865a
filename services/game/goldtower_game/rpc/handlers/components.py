"""Builds each service's handlers from the other packages' components."""

from google.protobuf.descriptor import FileDescriptor

from goldtower.v1 import (
    accounts_pb2,
    lobby_pb2,
    manners_pb2,
    matches_pb2,
    matchmaking_pb2,
    notices_pb2,
    players_pb2,
    reviews_pb2,
    rooms_pb2,
    tournaments_pb2,
)
from goldtower_game.accounts.components import AccountComponents
from goldtower_game.archive.components import ArchiveComponents
from goldtower_game.limits.components import LimitComponents
from goldtower_game.lobby.components import LobbyComponents
from goldtower_game.matches.components import MatchComponents
from goldtower_game.notices.components import NoticeComponents
from goldtower_game.rpc.authenticator import Authenticator
from goldtower_game.rpc.handlers.account_service import AccountHandlers
from goldtower_game.rpc.handlers.lobby_service import LobbyHandlers
from goldtower_game.rpc.handlers.manners_service import MannersHandlers
from goldtower_game.rpc.handlers.match_service import MatchHandlers
from goldtower_game.rpc.handlers.matchmaking_service import MatchmakingHandlers
from goldtower_game.rpc.handlers.notice_service import NoticeHandlers
from goldtower_game.rpc.handlers.player_service import PlayerHandlers
from goldtower_game.rpc.handlers.review_service import ReviewHandlers
from goldtower_game.rpc.handlers.room_service import RoomHandlers
from goldtower_game.rpc.handlers.tournament_service import TournamentHandlers
from goldtower_game.social.components import SocialComponents
from goldtower_game.tournaments.components import TournamentComponents


def build_handlers(
    accounts: AccountComponents,
    limits: LimitComponents,
    matches: MatchComponents,
    notices: NoticeComponents,
    lobby: LobbyComponents,
    archive: ArchiveComponents,
    tournaments: TournamentComponents,
    social: SocialComponents,
) -> dict[FileDescriptor, object]:
    """Return the handlers by the proto file that defines their service."""
    authenticator = Authenticator(
        accounts.tokens,
        accounts.sessions,
        limits.call_rate,
        limits.streams,
        is_behind_proxy=limits.addresses.trusted_proxies > 0,
    )
    quotas = limits.quotas
    handlers = {
        accounts_pb2: AccountHandlers(
            authenticator,
            quotas,
            accounts.accounts,
            accounts.sessions,
            accounts.recovery,
            accounts.bot_tokens,
            lobby.my_matches,
        ),
        lobby_pb2: LobbyHandlers(authenticator, lobby.overview),
        manners_pb2: MannersHandlers(
            authenticator, quotas, social.phrases, social.blocks, social.reports
        ),
        matches_pb2: MatchHandlers(
            authenticator,
            quotas,
            lobby.reservations,
            matches.repository,
            matches.send_queue,
            matches.disconnections,
            lobby.listing,
            lobby.my_matches,
            archive.finished,
            matches.hints,
        ),
        matchmaking_pb2: MatchmakingHandlers(authenticator, lobby.queues, lobby.rooms),
        notices_pb2: NoticeHandlers(authenticator, notices.inboxes, notices.preferences),
        players_pb2: PlayerHandlers(authenticator, accounts.profiles, archive.finished),
        reviews_pb2: ReviewHandlers(authenticator, archive.reviews),
        rooms_pb2: RoomHandlers(authenticator, quotas, lobby.rooms, matches.clocks),
        tournaments_pb2: TournamentHandlers(
            authenticator,
            quotas,
            tournaments.commands,
            tournaments.reader,
            tournaments.listing,
            matches.clocks,
        ),
    }
    return {module.DESCRIPTOR: each for module, each in handlers.items()}
