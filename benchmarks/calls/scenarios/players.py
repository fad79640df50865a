"""PlayerService and MannersService."""

from typing import Final

from benchmarks.calls.scenarios.registry import Call, register_query, register_scenario
from benchmarks.calls.seeding import (
    PAGE_SIZE,
    Seed,
    start_duel,
)
from benchmarks.calls.site import Site
from goldtower.v1 import manners_pb2
from goldtower.v1 import players_pb2 as pb
from goldtower.v1.matches_pb2 import Page
from goldtower_backend.lineup import generate_id

PAGE: Final = Page(size=PAGE_SIZE)

register_query("GetProfile", lambda seed: pb.GetProfileRequest(player_id=seed.accounts[0].id))
register_query("GetLeaderboard", lambda seed: pb.GetLeaderboardRequest(page=PAGE))
register_query("GetLeaderboard", lambda seed: pb.GetLeaderboardRequest(bots=True), "of bots")
register_query("ListHistory", lambda seed: pb.ListHistoryRequest(page=PAGE))
register_query(
    "ListHistory",
    lambda seed: pb.ListHistoryRequest(page=PAGE, player_id=seed.private_player.id),
    "public",
)
register_query(
    "ListHistory",
    lambda seed: pb.ListHistoryRequest(
        page=PAGE, player_id=seed.private_player.id, rated_only=True
    ),
    "rated",
)
register_query("ListRecentOpponents", lambda seed: pb.ListRecentOpponentsRequest())
register_query("GetSummary", lambda seed: pb.GetSummaryRequest(match_id=seed.finished_match_id))
register_query("ListBlocked", lambda seed: manners_pb2.ListBlockedRequest())


@register_scenario("Block")
async def prepare_block(site: Site, seed: Seed) -> Call:
    await seed.veteran.unblock(seed.accounts[-1].id)
    return Call(seed.veteran, manners_pb2.BlockRequest(player_id=seed.accounts[-1].id))


@register_scenario("Unblock")
async def prepare_unblock(site: Site, seed: Seed) -> Call:
    await seed.veteran.block(seed.accounts[-1].id)
    return Call(seed.veteran, manners_pb2.UnblockRequest(player_id=seed.accounts[-1].id))


@register_scenario("Report")
async def prepare_report(site: Site, seed: Seed) -> Call:
    request = manners_pb2.ReportRequest(
        reason=manners_pb2.REPORT_REASON_NAME, player_id=seed.accounts[0].id
    )
    return Call(await site.connect_account(), request)


@register_scenario("SendPhrase")
async def prepare_send_phrase(site: Site, seed: Seed) -> Call:
    match_id, seated = await start_duel(site)
    request = manners_pb2.SendPhraseRequest(
        request_id=generate_id(), match_id=match_id, phrase=manners_pb2.Phrase.values()[1]
    )
    return Call(seated[0], request)


@register_scenario("WatchPhrases")
async def prepare_watch_phrases(site: Site, seed: Seed) -> Call:
    match_id, seated = await start_duel(site)
    return Call(seated[0], manners_pb2.WatchPhrasesRequest(match_id=match_id))
