"""PlayerService."""

from goldtower.v1 import players_pb2 as pb
from goldtower_backend.lineup import BUILT_IN_RATINGS
from goldtower_game.accounts.profiles import Profiles
from goldtower_game.archive.finished import FinishedMatches
from goldtower_game.contract.messages import BOT_LEVEL, MODE, SEAT_KIND, encode_player
from goldtower_game.ratings.rules import PROVISIONAL_MATCHES, RatingLimit
from goldtower_game.rpc.authenticator import Authenticator
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.requests import parse_match_id, parse_page, validate_id
from goldtower_game.sql.archive import Summary
from goldtower_game.sql.players import StoredPlayer
from goldtower_sdk.enums import ENDING, EnumCodec

RATING_LIMIT = EnumCodec(RatingLimit, pb.RatingLimit.Value, "RATING_LIMIT")


class PlayerHandlers:
    def __init__(
        self, authenticator: Authenticator, profiles: Profiles, finished: FinishedMatches
    ) -> None:
        self._authenticator = authenticator
        self._profiles = profiles
        self._finished = finished

    async def GetProfile(
        self, request: pb.GetProfileRequest, context: CallContext
    ) -> pb.GetProfileResponse:
        viewer = await self._authenticator.admit_player(context)
        player_id = "" if request.name else validate_id("player_id", request.player_id or viewer.id)
        if player_id == viewer.id and viewer.guest:
            return pb.GetProfileResponse(profile=pb.Profile(player=encode_player(viewer)))
        account = await self._profiles.get_account(player_id=player_id, name=request.name)
        profile = _encode_profile(account)
        if account.id != viewer.id:
            record = await self._profiles.get_head_to_head(viewer, account.id)
            profile.head_to_head.CopyFrom(pb.HeadToHead(**record._asdict()))
        return pb.GetProfileResponse(profile=profile)

    async def GetLeaderboard(
        self, request: pb.GetLeaderboardRequest, context: CallContext
    ) -> pb.GetLeaderboardResponse:
        await self._authenticator.admit_player(context)
        page = await self._profiles.get_leaderboard(parse_page(request.page), request.bots)
        entries = [
            pb.LeaderboardEntry(position=position, profile=_encode_profile(account))
            for _, position, account in page.entries
        ]
        response = pb.GetLeaderboardResponse(entries=entries, next_cursor=page.next_cursor)
        for level, rating in BUILT_IN_RATINGS.items() if request.bots else ():
            response.built_in.add(level=BOT_LEVEL.write(level), rating=rating)
        return response

    async def ListHistory(
        self, request: pb.ListHistoryRequest, context: CallContext
    ) -> pb.ListHistoryResponse:
        viewer = await self._authenticator.admit_player(context)
        player_id = validate_id("player_id", request.player_id or viewer.id)
        page = await self._profiles.list_history(
            viewer, player_id, parse_page(request.page), request.rated_only
        )
        matches = [_encode_summary(archived.summary) for archived in page.entries]
        return pb.ListHistoryResponse(matches=matches, next_cursor=page.next_cursor)

    async def ListRecentOpponents(
        self, request: pb.ListRecentOpponentsRequest, context: CallContext
    ) -> pb.ListRecentOpponentsResponse:
        opponents = await self._profiles.list_recent_opponents(
            await self._authenticator.admit_player(context)
        )
        return pb.ListRecentOpponentsResponse(opponents=map(_encode_profile, opponents))

    async def GetSummary(
        self, request: pb.GetSummaryRequest, context: CallContext
    ) -> pb.GetSummaryResponse:
        viewer = await self._authenticator.admit_player(context)
        summary = await self._finished.get_summary(viewer, parse_match_id(request.match_id))
        return pb.GetSummaryResponse(summary=_encode_summary(summary))


def encode_rating(value: int, matches: int) -> pb.Rating:
    return pb.Rating(value=value, matches=matches, provisional=matches < PROVISIONAL_MATCHES)


def _encode_profile(account: StoredPlayer) -> pb.Profile:
    rating = encode_rating(account.skill.rating, account.rated_matches)
    return pb.Profile(player=encode_player(account.player), rating=rating)


def _encode_summary(summary: Summary) -> pb.Summary:
    message = pb.Summary(
        match_id=summary.id,
        mode=MODE.write(summary.mode),
        ending=ENDING.write(summary.ending),
        rated=summary.is_rated,
    )
    message.ended_at.FromMilliseconds(summary.ended_at)
    for seat in summary.seats:
        message.seats.add(
            name=seat.name,
            player_id=seat.player_id,
            place=seat.place,
            score=seat.score,
            resigned=seat.resigned,
            rating=seat.rating,
            rating_change=seat.rating_change,
            kind=SEAT_KIND.write(seat.kind),
            rating_limit=RATING_LIMIT.write(seat.rating_limit),
        )
    return message
