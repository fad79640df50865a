"""MatchService and ReviewService."""

from benchmarks.calls.scenarios.registry import Call, register_query, register_scenario
from benchmarks.calls.seeding import (
    MOVES_SINCE_SNAPSHOT,
    PAGE_SIZE,
    Seed,
    build_duel_summary,
    play_moves,
    start_duel,
)
from benchmarks.calls.site import Site
from goldtower.v1 import matches_pb2 as pb
from goldtower.v1 import reviews_pb2
from goldtower.v1.matches_pb2 import Page
from goldtower_backend.lineup import Mode, generate_id
from goldtower_engine import parse_card
from goldtower_game.sql.archive import insert_match
from goldtower_sdk import Client
from goldtower_sdk.pieces import write_cards

register_query("GetLiveMatch", lambda seed: pb.GetLiveMatchRequest())
register_query("ListMyMatches", lambda seed: pb.ListMyMatchesRequest())
register_query("ListLiveMatches", lambda seed: pb.ListLiveMatchesRequest(page=Page(size=PAGE_SIZE)))
register_query("GetRecord", lambda seed: pb.GetRecordRequest(match_id=seed.finished_match_id))
register_query(
    "GetReplay",
    lambda seed: pb.GetReplayRequest(match_id=seed.finished_match_id, page=Page(size=PAGE_SIZE)),
)
register_query(
    "ListMeldKinds",
    lambda seed: pb.ListMeldKindsRequest(
        cards=write_cards(map(parse_card, ["F3", "F6", "*", "*"]))
    ),
)


async def start_turn(site: Site) -> tuple[Client, pb.View]:
    """Play into a new duel, and return the client that is to act and its view."""
    match_id, seated = await start_duel(site)
    await play_moves(site, match_id, seated, MOVES_SINCE_SNAPSHOT - 1)
    client = seated[(await seated[0].view(match_id)).decision.seat]
    return client, await client.view(match_id)


async def archive_long_match(site: Site, seed: Seed) -> str:
    summary = build_duel_summary(seed.accounts[:2], Mode.CASUAL)
    await site.database.write(insert_match, summary, seed.long_record)
    return summary.id


@register_scenario("StartBotMatch")
async def prepare_start_bot_match(site: Site, seed: Seed) -> Call:
    return Call(await site.connect_guest(), pb.StartBotMatchRequest(request_id=generate_id()))


@register_scenario("GetView")
async def prepare_get_view(site: Site, seed: Seed) -> Call:
    client, view = await start_turn(site)
    return Call(client, pb.GetViewRequest(match_id=view.match_id, previews=True))


@register_scenario("Watch")
async def prepare_watch(site: Site, seed: Seed) -> Call:
    request = pb.WatchRequest(match_id=seed.finished_match_id, from_start=True)
    return Call(seed.veteran, request, reads_to_end=True)


@register_scenario("Attend")
async def prepare_attend(site: Site, seed: Seed) -> Call:
    client, view = await start_turn(site)
    return Call(client, pb.AttendRequest(watch=pb.WatchRequest(match_id=view.match_id)))


@register_scenario("Play")
async def prepare_play(site: Site, seed: Seed) -> Call:
    client, view = await start_turn(site)
    text = view.game.legal_moves[0].text
    return Call(
        client, pb.PlayRequest(match_id=view.match_id, decision_id=view.decision.id, text=text)
    )


@register_scenario("GetHint")
async def prepare_get_hint(site: Site, seed: Seed) -> Call:
    client, view = await start_turn(site)
    await client.hint(view)  # The worker's search would add only idle time.
    return Call(client, pb.GetHintRequest(match_id=view.match_id, decision_id=view.decision.id))


@register_scenario("Resign")
async def prepare_resign(site: Site, seed: Seed) -> Call:
    client, view = await start_turn(site)
    return Call(client, pb.ResignRequest(match_id=view.match_id))


@register_scenario("ComeBack")
async def prepare_come_back(site: Site, seed: Seed) -> Call:
    client, view = await start_turn(site)
    return Call(client, pb.ComeBackRequest(match_id=view.match_id))


@register_scenario("GetRecord", "archived")
async def prepare_get_record_archived(site: Site, seed: Seed) -> Call:
    return Call(seed.veteran, pb.GetRecordRequest(match_id=await archive_long_match(site, seed)))


@register_scenario("GetReview")
async def prepare_get_review(site: Site, seed: Seed) -> Call:
    request = reviews_pb2.GetReviewRequest(match_id=await archive_long_match(site, seed))
    return Call(await site.connect_account(), request)
