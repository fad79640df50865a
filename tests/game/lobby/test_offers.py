"""Waiting with `ask_first`: in several queues, in a room, and beside a match against bots."""

import asyncio
from contextlib import aclosing

import pytest

from tests.support.correspondence import ENDED, create_accounts, read_open_notice_kinds
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


class Search:
    def __init__(self, client, seats=2, ask_first=True, **options):
        self.progress = None
        self.result = asyncio.create_task(
            client.find_match(
                seats, on_progress=self._record_progress, ask_first=ask_first, **options
            )
        )

    def _record_progress(self, progress):
        self.progress = progress

    async def wait_until_started(self):
        await wait_until(lambda: self.progress or (self.result.done() and self.result.result()))
        return self

    async def wait_for_offer(self):
        await wait_until(lambda: self.progress and self.progress.offer.id)
        return self.progress.offer


@pytest.fixture
async def queue_deployment(isolated_deployment):
    """Its queues are this test's alone."""
    *isolated_deployment.games, _ = await asyncio.gather(
        isolated_deployment.start_game(bot_fill_seconds=0.1), isolated_deployment.start_matchmaker()
    )
    isolated_deployment.address = isolated_deployment.games[0].address
    return isolated_deployment


async def test_accepting_an_offer_ends_the_bot_match_and_other_searches(queue_deployment, connect):
    (player,), newcomer = (
        await create_accounts(queue_deployment, connect, 1),
        await connect(queue_deployment.address),
    )
    code = (await player.create_room(4, listed=True, ask_first=True)).code
    duel, ranked = [
        await Search(player, ranked=each).wait_until_started() for each in (False, True)
    ]
    bot_match = await player.start_bot_match()
    await wait_until(lambda: duel.progress.waited.seconds)
    assert not duel.progress.HasField("bots_in")
    assert sorted(each.waiting for each in (await newcomer.lobby()).queues) == [0, 0, 0, 0, 1, 1]

    plain = Search(newcomer, ask_first=False)
    offer = await duel.wait_for_offer()
    assert (offer.needs_answer, await newcomer.live_match()) == (True, None)
    match_id = await player.answer_offer(offer.id)
    assert (
        match_id == await duel.result == await plain.result == await player.answer_offer(offer.id)
    )
    assert await player.live_match() == match_id

    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_ABORTED"):
        await player.view(bot_match)
    async with assert_rpc_error("ABORTED", "SEARCH_REPLACED"):
        await ranked.result
    async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND"):
        await newcomer.room(code)
    await wait_until(lambda: -1 not in queue_deployment.read_match_ttls(bot_match))
    assert (
        ENDED in await read_open_notice_kinds(player),
        list((await player.history()).matches),
    ) == (
        False,
        [],
    )
    async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_IN_MATCH"):
        await player.find_match(ask_first=True)


async def test_accepting_players_keep_their_tickets_when_an_offer_fails(queue_deployment, connect):
    patient, silent, unwilling, last = [await connect(queue_deployment.address) for _ in range(4)]
    bot_match, waiting = await silent.start_bot_match(), await Search(patient).wait_until_started()
    await wait_until(lambda: waiting.progress.waited.seconds)
    missed, offer = Search(silent), await waiting.wait_for_offer()
    assert await patient.answer_offer(offer.id) is None
    await wait_until(lambda: not waiting.progress.offer.needs_answer)
    queue_deployment.expire_offer(offer.id)
    async with assert_rpc_error("ABORTED", "OFFER_MISSED"):
        await missed.result
    async with assert_rpc_error("ABORTED", "OFFER_MISSED"):
        await silent.answer_offer(offer.id)
    assert await silent.live_match() == bot_match

    declining = Search(unwilling)
    await unwilling.answer_offer((offer := await declining.wait_for_offer()).id, accept=False)
    async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
        await declining.result

    offer = (await (accepting := Search(last)).wait_for_offer()).id
    assert waiting.progress.waited.seconds >= 1
    await asyncio.gather(patient.answer_offer(offer), last.answer_offer(offer))
    assert await waiting.result == await accepting.result == offer


async def test_cancel_by_request_id_leaves_one_queue_and_ignores_bot_matches(
    queue_deployment, connect
):
    player = await connect(queue_deployment.address)
    searches = [
        await Search(player, seats, request_id=str(seats)).wait_until_started()
        for seats in (2, 3, 4)
    ]
    await player.start_bot_match()
    assert await player.cancel_search(request_id="3") is None
    assert [queue_deployment.count_tickets(seats) for seats in (2, 3, 4)] == [1, 0, 1]
    assert await player.cancel_search() is None
    for search in searches:
        async with assert_rpc_error("ABORTED", "SEARCH_CANCELLED"):
            await search.result
    assert [queue_deployment.count_tickets(seats) for seats in (2, 3, 4)] == [0, 0, 0]


async def test_two_players_in_several_queues_get_one_bot_filled_match(queue_deployment, connect):
    players = [await connect(queue_deployment.address) for _ in range(2)]

    async def search(client, seats):
        answers = []

        def answer(progress):
            if progress.offer.needs_answer:
                answers.append(asyncio.create_task(client.answer_offer(progress.offer.id)))

        try:
            return await client.find_match(seats, ask_first=True, on_progress=answer)
        finally:
            await asyncio.gather(*answers, return_exceptions=True)

    searches = [search(client, seats) for client in players for seats in (3, 4)]
    found = [
        e for e in await asyncio.gather(*searches, return_exceptions=True) if isinstance(e, str)
    ]
    assert found == [await players[0].live_match()] * 2
    assert sum(seat.HasField("player") for seat in (await players[1].view(found[0])).seats) == 2


async def test_host_in_a_bot_match_gets_an_offer_when_the_room_fills(shared_deployment, connect):
    host, joiner = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.games[1].address),
    )
    bot_match = await host.start_bot_match()
    code = (await host.create_room(2, listed=True, ask_first=True)).code
    async with aclosing(host.watch_room(code)) as waiting:
        room = await joiner.join_room(code, ask_first=True)
        assert (room.match_id, bool(room.offer.id), room.offer.needs_answer) == ("", True, False)
        offer = (await wait_for_item(waiting, lambda room: room.offer.needs_answer)).offer
    assert await host.live_match() == bot_match
    match_id = await host.answer_offer(offer.id)
    assert match_id == await joiner.live_match() == await host.answer_offer(offer.id)
    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_ABORTED"):
        await host.view(bot_match)


@pytest.mark.parametrize("accepts", [True, False])
async def test_start_room_returns_once_members_accept(shared_deployment, connect, accepts):
    host, member = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room()).code
    await member.start_bot_match()
    await member.join_room(code, ask_first=True)
    starting = asyncio.create_task(host.start_room(code))
    async with aclosing(member.watch_room(code)) as waiting:
        offer = (await wait_for_item(waiting, lambda room: room.offer.needs_answer)).offer
    match_id = await member.answer_offer(offer.id, accepts)
    if accepts:
        assert await starting == match_id
    else:
        async with assert_rpc_error("FAILED_PRECONDITION", "TOO_FEW_PLAYERS"):
            await starting
