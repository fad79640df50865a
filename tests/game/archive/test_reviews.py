"""Reviews of finished matches, from the request to storage in SQL."""

import asyncio
from contextlib import closing, suppress

import pytest

from goldtower.v1.reviews_pb2 import Review
from goldtower_encoding.views import write_view
from goldtower_engine import HouseRules, Record
from goldtower_game.sql import reviews
from goldtower_game.sql.database import Database
from tests.support.players import play_moves, play_to_end, start_match_for, wait_for_hint
from tests.support.positions import GRASS, build_arrival
from tests.support.waiting import assert_rpc_error, wait_until

SHORT_RULES = HouseRules(start_money=2000, goal_money=2500)


async def create_finished_duel(deployment, connect, moves):
    match_id, seated = await start_match_for(
        deployment, *[await connect(deployment.address) for _ in "ab"]
    )
    await play_moves(match_id, seated, moves)
    await seated[1].resign(match_id)
    return match_id, seated


async def request_review(client, match_id):
    """Request a review of `match_id` without waiting for the result."""

    class Asked(Exception):
        pass

    def leave(progress):
        raise Asked

    with suppress(Asked):
        await client.review(match_id, on_progress=leave)


async def test_review_is_rejected_while_live_and_then_computed_once(sql_deployment, connect):
    player, stranger = await connect(sql_deployment.address), await connect(sql_deployment.address)
    match_id = await player.start_bot_match(["easy"], SHORT_RULES)
    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_NOT_OVER"):
        await player.review(match_id)
    last = (await play_to_end(player, match_id))[-1].view
    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await stranger.review(match_id)

    twin, shares = await connect(sql_deployment.games[1].address, player.session), []
    made = sql_deployment.worker.read_metric("goldtower_review_tasks_total", outcome="made")
    one, other = await asyncio.gather(
        player.review(match_id, on_progress=shares.append), twin.review(match_id)
    )
    assert one == other
    assert shares == sorted(shares) != []
    await wait_until(
        lambda: (
            sql_deployment.worker.read_metric("goldtower_review_tasks_total", outcome="made")
            == made + 1
        )
    )
    sql_deployment.delete_review(match_id)
    assert await player.review(match_id, on_progress=pytest.fail) == one

    moves = Record.parse(await player.record(match_id)).moves
    assert one.points[-1].moves_played == len(moves)
    for seat, place in zip(one.seats, last.game.result.places, strict=True):
        assert seat.start + seat.luck + seat.skill == pytest.approx(seat.result)
        assert bool(seat.result) == (place == 1)
    assert not one.seats[1 - last.game.seat].mistakes
    for mistake in one.seats[last.game.seat].mistakes:
        legal = mistake.view.legal_moves
        assert moves[mistake.moves_played].startswith(legal[mistake.played].text)
        assert (
            mistake.chances[mistake.played]
            < mistake.chances[mistake.better]
            == max(mistake.chances)
        )
        assert (len(mistake.chances), mistake.view.seat) == (len(legal), last.game.seat)


async def test_review_stored_without_suggestions_gains_them(shared_deployment, connect):
    match_id, (player, _) = await create_finished_duel(shared_deployment, connect, 0)
    await player.summary(match_id)
    view = write_view(build_arrival(GRASS, hand="F3 W3 A9").game.view(0), True)
    assert view.suggestions
    expected, stored = [Review(seats=[{"mistakes": [{"view": view}]}]) for _ in range(2)]
    stored.seats[0].mistakes[0].view.ClearField("suggestions")
    with closing(Database(shared_deployment.database_url)) as database:
        await database.write(reviews.add, match_id, stored.SerializeToString())
        assert await player.review(match_id) == expected
        assert Review.FromString(await database.read(reviews.get_by_match, match_id)) == expected


async def test_queued_reviews_are_limited_and_block_no_bot_or_hint(isolated_deployment, connect):
    isolated_deployment.address = (await isolated_deployment.start_game_in_process()).address
    await isolated_deployment.start_worker(isolated_deployment.address, workers=1, hard_workers=0)
    player, rival = (
        await connect(isolated_deployment.address),
        await connect(isolated_deployment.address),
    )
    ids = []
    for _ in range(31):
        ids.append((await start_match_for(isolated_deployment, player, rival))[0])
        await rival.resign(ids[-1])
        assert [await each.live_match() for each in (player, rival)] == [None, None]
    await asyncio.gather(*(request_review(player, each) for each in ids[:30]))
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "30 an hour"):
        await player.review(ids[30])
    await request_review(player, ids[0])
    await wait_until(lambda: isolated_deployment.count_tasks("reviews") >= 30)

    async for view in player.decisions(await player.start_bot_match(["random"])):
        if view.seq > 4:
            assert await wait_for_hint(player, view)
            break
        await player.play(view, view.game.legal_moves[0])
    assert isolated_deployment.count_tasks("reviews") >= 30


async def test_review_is_retried_after_its_worker_dies(isolated_deployment, connect):
    isolated_deployment.address = (await isolated_deployment.start_game()).address
    match_id, (player, _) = await create_finished_duel(isolated_deployment, connect, moves=60)
    lanes = {"workers": 0, "hard_workers": 0, "hint_workers": 0, "review_workers": 1}
    killed_worker = await isolated_deployment.start_worker(isolated_deployment.address, **lanes)
    review = asyncio.create_task(player.review(match_id))
    await wait_until(lambda: isolated_deployment.is_being_reviewed(match_id))
    killed_worker.child.kill()
    await isolated_deployment.start_worker(isolated_deployment.address, **lanes)
    assert (await review).points[-1].moves_played == 61
