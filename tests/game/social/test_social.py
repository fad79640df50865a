"""Set phrases, blocks and reports."""

import asyncio
from contextlib import aclosing

from goldtower.v1 import manners_pb2 as pb
from goldtower_backend.lineup import generate_id
from goldtower_game.sql import moderation
from goldtower_game.sql.database import Database
from tests.support.correspondence import create_accounts, read_open_notice_kinds
from tests.support.players import start_duel, start_match_for
from tests.support.tournaments import create_entered_tournament
from tests.support.waiting import assert_rpc_error, wait_until


async def test_phrases_are_delivered_once_even_after_the_match_ends(shared_deployment, connect):
    match_id, (first, second) = await start_duel(
        shared_deployment, connect, shared_deployment.address
    )
    second = await connect(shared_deployment.games[1].address, second.session)
    async with aclosing(second.phrases(match_id)) as phrase_stream:
        for _ in range(2):
            await first.send_phrase(match_id, "Good luck", request_id="once")
        message = await anext(phrase_stream)
        assert (message.seat, message.phrase, message.seq) == (0, pb.PHRASE_GOOD_LUCK, 1)
        await first.resign(match_id)
        await first.send_phrase(match_id, "good-game")
        assert (await anext(phrase_stream)).phrase == pb.PHRASE_GOOD_GAME
    async with aclosing(first.phrases(match_id, after=message.id)) as phrase_stream:
        assert (await anext(phrase_stream)).phrase == pb.PHRASE_GOOD_GAME

    stranger = await connect(shared_deployment.address)
    for call in (stranger.send_phrase(match_id, "hello"), anext(stranger.phrases(match_id))):
        async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
            await call
    for _ in range(6):
        await second.send_phrase(match_id, "thanks")
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "6 a minute"):
        await second.send_phrase(match_id, "thanks")


async def test_blocked_player_phrases_are_silently_filtered(shared_deployment, connect):
    clients = [await connect(shared_deployment.address) for _ in range(3)]
    match_id, (player, offender, other) = await start_match_for(shared_deployment, *clients)
    await player.block(offender.session.player.id, name="Pest")
    await offender.send_phrase(match_id, "oops")
    await other.send_phrase(match_id, "hello")
    for client, seat in ((player, 2), (offender, 1), (other, 1)):
        async with aclosing(client.phrases(match_id)) as phrase_stream:
            assert (await anext(phrase_stream)).seat == seat


async def test_block_succeeds_with_a_tournament_notice_in_the_inbox(shared_deployment, connect):
    tournament_id, (organiser, entrant) = await create_entered_tournament(
        shared_deployment, connect, 2
    )
    await organiser.cancel_tournament(tournament_id)
    await wait_until(lambda: read_open_notice_kinds(entrant))
    await entrant.block(organiser.session.player.id, name="Organiser")
    assert [each.name for each in await entrant.blocked()] == ["Organiser"]


async def test_block_stops_invitations_and_hides_rooms(shared_deployment, connect):
    player, offender = await create_accounts(shared_deployment, connect)
    await offender.create_room(2, invite=player.session.player.name)
    await player.block(name=offender.session.player.name)
    assert await player.blocked() == [offender.session.player]
    room = await offender.create_room(2, invite=player.session.player.name)
    assert (list(room.invited), await read_open_notice_kinds(player)) == (
        [player.session.player],
        [],
    )

    code = (await player.create_room(2, listed=True)).code
    assert code not in [each.code for each in await offender.open_rooms()]
    assert code in [
        each.code for each in await (await connect(shared_deployment.address)).open_rooms()
    ]
    for call in (offender.join_room(code), offender.room(code)):
        async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND", "has closed"):
            await call
    await player.unblock(offender.session.player.id)
    assert (await offender.join_room(code)).match_id


async def test_block_does_not_affect_ranked_pairing(isolated_deployment, connect):
    game, _ = await asyncio.gather(
        isolated_deployment.start_game_in_process(),
        isolated_deployment.start_matchmaker_in_process(),
    )
    isolated_deployment.address = game.address
    player, rival = await create_accounts(isolated_deployment, connect)
    await player.block(rival.session.player.id)
    assert len({*await asyncio.gather(*(e.find_match(ranked=True) for e in (player, rival)))}) == 1


async def test_blocks_are_limited(shared_deployment, connect):
    player = await connect(shared_deployment.address)
    await asyncio.gather(*(player.block(generate_id()) for _ in range(200)))
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "200"):
        await player.block(generate_id())
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await player.block(player.session.player.id)


async def test_report_is_stored_once_with_the_server_side_name(sql_deployment, connect):
    match_id, (reporter, guest) = await start_duel(sql_deployment, connect, sql_deployment.address)
    stranger, reported = await connect(sql_deployment.address), guest.session.player
    for _ in range(2):
        await reporter.report("name", player_id=reported.id, match_id=match_id)
    await reporter.report("manners", match_id=match_id)
    database = Database(sql_deployment.database_url)
    stored = await database.read(moderation.list_reports, reporter.session.player.id, False, 10)
    database.close()
    assert [(each.reason, each.player_name) for each in stored] == [
        ("manners", ""),
        ("name", reported.name),
    ]

    async with assert_rpc_error("NOT_FOUND", "PLAYER_NOT_FOUND"):
        await stranger.report("name", player_id=reported.id)
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await stranger.report("cheating")
    private = await stranger.start_bot_match()
    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await reporter.report("cheating", match_id=private)
    for _ in range(17):
        await reporter.report("cheating", match_id=match_id)
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "20 a day"):
        await reporter.report("cheating", match_id=match_id)
