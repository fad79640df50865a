"""Bot accounts: the bot flag, tokens, the ladder, and the limit on live matches."""

import asyncio
from contextlib import aclosing

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import SEAT_KIND_BOT, SEAT_KIND_BOT_ACCOUNT
from goldtower_backend.lineup import Mode
from goldtower_sdk import Client, ServiceError
from tests.support.commands import run_cli
from tests.support.players import (
    PASSWORD,
    create_account_client,
    create_bot_client,
    start_match_for,
)
from tests.support.waiting import assert_rpc_error, wait_for_item


async def is_on_leaderboard(client, bots):
    page = await client.leaderboard(100, bots=bots)
    entries = [*page.entries]
    while page.next_cursor:
        entries += (page := await client.leaderboard(100, page.next_cursor, bots=bots)).entries
    return client.session.player in [each.profile.player for each in entries]


async def test_bot_flag_is_permanent_and_public(sql_deployment, connect):
    bot, person = (
        await create_bot_client(connect, sql_deployment),
        await connect(sql_deployment.address),
    )
    name = bot.session.player.name
    assert (await (await connect(sql_deployment.address)).sign_in(name, PASSWORD)).bot
    assert (await person.profile(name=name)).player.bot
    code = (await person.create_room(2, invite=name)).code
    async with aclosing(bot.inbox()) as inbox:
        assert (await wait_for_item(inbox)).room_code == code
    match_id = (await bot.join_room(code)).match_id
    (seat,) = [each for each in (await person.view(match_id)).seats if each.player.bot]
    assert (seat.name, seat.kind) == (name, SEAT_KIND_BOT_ACCOUNT)
    await person.resign(match_id)
    assert SEAT_KIND_BOT_ACCOUNT in [each.kind for each in (await person.summary(match_id)).seats]


async def test_rated_or_seated_account_cannot_become_a_bot(shared_deployment, connect):
    player, rival = [await create_account_client(connect, shared_deployment) for _ in range(2)]
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await player.become_bot("not the password")
    match_id, _ = await start_match_for(shared_deployment, player, rival, mode=Mode.RANKED)
    async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_IN_MATCH"):
        await player.become_bot(PASSWORD)
    await rival.resign(match_id)
    await player.summary(match_id)
    async with assert_rpc_error("FAILED_PRECONDITION", "ALREADY_RATED"):
        await player.become_bot(PASSWORD)
    async with assert_rpc_error("PERMISSION_DENIED", "BOTS_ONLY"):
        await player.new_bot_token(PASSWORD)


async def test_bot_token_signs_in_until_revoked(shared_deployment, connect, tmp_path):
    owner = await create_bot_client(connect, shared_deployment)
    name = owner.session.player.name

    async def ban():
        await asyncio.to_thread(
            run_cli, tmp_path, "admin", "ban", name, **shared_deployment.settings
        )

    async with Client(shared_deployment.address) as program:
        for revoke in (lambda: owner.new_bot_token(PASSWORD), owner.sign_out_everywhere, ban):
            await owner.sign_in(name, PASSWORD)
            token = await owner.new_bot_token(PASSWORD)
            assert await program.sign_in_as_bot(f" {token}\r\n") == owner.session.player
            await revoke()
            async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
                await program.my_matches()
            for wrong in (token, "", "塔"):
                async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN", "revoked"):
                    await program.sign_in_as_bot(wrong)


async def test_bot_account_cannot_join_human_queues_or_open_rooms(
    shared_deployment, connect, rival
):
    bot = await create_bot_client(connect, shared_deployment)
    listed = await rival.create_room(4, listed=True)
    for call in (
        bot.find_match(),
        bot.join_room(listed.code),
        bot.create_room(listed=True),
        bot.create_room(rated=True),
        rival.create_room(2, rated=True, invite=bot.session.player.name),
    ):
        async with assert_rpc_error("PERMISSION_DENIED", "PEOPLE_ONLY"):
            await call
    await rival.invite(listed.code, bot.session.player.name)
    assert len((await bot.join_room(listed.code)).members) == 2
    await rival.leave_room(listed.code)


async def test_lone_bot_account_plays_built_in_bots_at_fixed_ratings(sql_deployment, connect):
    bot = await create_bot_client(connect, sql_deployment)
    match_id = await bot.find_match(3, ranked=True)
    view = await bot.view(match_id)
    assert (view.mode, view.rated) == (pb.MODE_LADDER, True)
    await bot.resign(match_id)
    sql_deployment.shorten_deck(match_id)
    await wait_for_item(bot.watch(match_id), lambda update: update.view.game.HasField("result"))

    fixed = {each.level: each.rating for each in (await bot.leaderboard(bots=True)).built_in}
    for seat, played in zip(view.seats, (await bot.summary(match_id)).seats, strict=True):
        if seat.kind == SEAT_KIND_BOT:
            assert (played.rating, played.rating_change) == (fixed[seat.bot], 0)
        else:
            assert played.rating == 1500 + played.rating_change < 1500
    assert await is_on_leaderboard(bot, bots=True)
    assert not await is_on_leaderboard(bot, bots=False)


async def test_bot_account_is_limited_to_eight_live_matches(shared_deployment, connect):
    bot = await create_bot_client(connect, shared_deployment)
    twin = await connect(shared_deployment.games[1].address, bot.session)
    starts = [each.start_bot_match(["random"]) for each in (bot, twin) * 6]
    started = await asyncio.gather(*starts, return_exceptions=True)
    limits = [each.metadata["limit"] for each in started if isinstance(each, ServiceError)]
    ids = [each for each in started if isinstance(each, str)]
    assert (len(ids), limits) == (8, ["live_matches"] * 4)
    assert {each.match_id for each in await bot.my_matches()} == {*ids}
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await bot.find_match(ranked=True)

    await bot.resign(ids.pop(0))
    ids.append(await bot.find_match(ranked=True))
    assert {each.match_id for each in await bot.my_matches()} == {*ids}
    await bot.delete_account(PASSWORD)
    spectator = await connect(shared_deployment.address)
    await wait_for_item(
        spectator.watch(ids[-1], spectate=True), lambda update: update.view.game.HasField("result")
    )


async def test_first_decision_timeout_on_the_ladder_is_a_loss(shared_deployment, connect):
    bots = [await create_bot_client(connect, shared_deployment) for _ in range(2)]
    match_id, (absent, _) = await start_match_for(shared_deployment, *bots, mode=Mode.LADDER)
    shared_deployment.expire_deadline(match_id)
    await wait_for_item(absent.watch(match_id), lambda update: update.view.game.HasField("result"))
    assert (await absent.summary(match_id)).seats[0].rating_change < 0
