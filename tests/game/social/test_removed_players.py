"""A banned or deleted player does not linger in block lists, entrant lists or inboxes."""

import asyncio

import pytest

from goldtower_backend.access import BlockStore
from goldtower_backend.access.blocks import MAX_BLOCKED_PLAYERS
from goldtower_backend.lineup import Player, generate_id
from goldtower_backend.notices import InboxStore
from tests.support.correspondence import read_open_notices
from tests.support.players import PASSWORD, ban_player, create_account_client
from tests.support.tournaments import create_entered_tournament, wait_for_tournament
from tests.support.waiting import wait_until


@pytest.fixture
async def store(shared_deployment):
    async with shared_deployment.create_store() as store:
        yield store


@pytest.fixture
async def account(shared_deployment, connect):
    return await create_account_client(connect, shared_deployment)


async def test_deletion_erases_the_name_from_block_lists(
    shared_deployment, connect, store, account, rival
):
    blockers, name = [rival, await connect(shared_deployment.address)], account.session.player.name
    for blocker in blockers:
        await blocker.block(name=name)
    await account.delete_account(PASSWORD)
    await (await connect(shared_deployment.address)).register(name, PASSWORD)
    assert [await each.blocked() for each in blockers] == [[], []]

    async def is_erased():
        return not any([await BlockStore(store).read_names(e.session.player.id) for e in blockers])

    await wait_until(is_erased)


async def test_deleted_player_is_hidden_from_a_list_with_no_reverse_index(store, account, rival):
    await rival.block(name=account.session.player.name)
    assert await store.execute("DEL", store.build_key(account.session.player.id, "blockers"))
    await account.delete_account(PASSWORD)
    assert await rival.blocked() == []


async def test_banned_player_is_hidden_but_blocked_until_the_list_is_full(
    shared_deployment, store, account, rival
):
    blocks, blocker = BlockStore(store), Player(rival.session.player.id, "")
    await rival.block(banned_id := account.session.player.id)
    await ban_player(shared_deployment, account)
    assert await rival.blocked() == []
    await asyncio.gather(
        *(blocks.add(blocker, generate_id(), "") for _ in range(MAX_BLOCKED_PLAYERS - 1))
    )
    assert await blocks.is_blocked(blocker.id, banned_id)
    await rival.block(generate_id())
    assert len(await rival.blocked()) == MAX_BLOCKED_PLAYERS


async def test_reverse_index_expires_only_while_all_blockers_are_guests(store):
    blocks, blocked_id = BlockStore(store), generate_id()
    first, second = Player(generate_id(), ""), Player(generate_id(), "")
    key = store.build_key(blocked_id, "blockers")
    await blocks.add(first, blocked_id, "")
    assert await store.execute("TTL", key) > 0
    await blocks.persist(first.id)
    await blocks.add(second, blocked_id, "")
    assert await store.execute("TTL", key) == -1
    await blocks.erase(first.id)
    await blocks.remove(second.id, blocked_id)
    assert not await store.execute("EXISTS", key)


async def test_removed_entrants_leave_an_unstarted_tournament(shared_deployment, connect, account):
    id_, (*stayers, banned) = await create_entered_tournament(shared_deployment, connect, 3)
    assert (await account.join_tournament(id_)).entrant_count == 4
    await account.delete_account(PASSWORD)
    await ban_player(shared_deployment, banned)
    shown = await wait_for_tournament(stayers[0], id_, lambda each: each.entrant_count == 2)
    assert {each.player.id for each in shown.standings} == {e.session.player.id for e in stayers}


async def test_deletion_erases_the_inbox(store, account):
    player_id, id_ = account.session.player.id, (await account.create_tournament("Cup")).id
    await account.join_tournament(id_)
    await account.cancel_tournament(id_)
    await wait_until(lambda: read_open_notices(account))
    await account.delete_account(PASSWORD)

    async def is_erased():
        return not (await InboxStore(store).read(player_id)).last_id

    await wait_until(is_erased)
