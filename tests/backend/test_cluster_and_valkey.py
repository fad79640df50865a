"""Redis Cluster and Valkey: a smoke test and a failover. `make test-stores` runs the rest."""

import asyncio

import pytest

from goldtower_backend.access import AccessStore
from goldtower_backend.errors import RedisUnavailableError, StartupError
from goldtower_backend.redis.store import Store
from goldtower_backend.settings import ServiceSettings, load_settings
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from tests.support.cluster import create_node_client
from tests.support.players import (
    assert_complete_stream,
    create_token_client,
    order_by_seat,
    play_all_to_end,
    play_moves,
    play_to_end,
    start_duel,
    wait_for_hint,
)
from tests.support.tasks import start_match_with_bot_to_act
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


@pytest.mark.parametrize("kind", ["cluster", "valkey"])
async def test_queues_rooms_bots_hints_and_accounts_work(create_deployment, connect, kind):
    deployment = await create_deployment(kind)
    *games, _ = await asyncio.gather(
        deployment.start_game_in_process(),
        deployment.start_game_in_process(),
        deployment.start_matchmaker_in_process(),
    )
    await deployment.start_worker(games[0].address, workers=1, hard_workers=0, think_seconds=0.01)
    assert kind != "valkey" or deployment.redis.info("server")["server_name"] == "valkey"
    north, south = clients = [
        await create_token_client(deployment, connect, game.address) for game in games
    ]

    (ranked,) = {*await asyncio.gather(*(each.find_match(ranked=True) for each in clients))}
    deployment.shorten_deck(ranked)
    for updates in await play_all_to_end(clients, ranked):
        assert_complete_stream(updates)
    assert all(seat.HasField("rating") for seat in (await north.summary(ranked)).seats)
    assert_complete_stream(
        await play_to_end(north, await start_match_with_bot_to_act(north, "normal"))
    )

    room = await north.create_room(2, hints=True)
    await south.join_room(room.code)
    match_id = await north.start_room(room.code)
    p0, _ = await order_by_seat(match_id, clients)
    assert await wait_for_hint(p0, await p0.view(match_id))

    watching = south.watch(match_id)
    await anext(watching)
    await (await connect(games[0].address, south.session)).sign_out_everywhere()
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await wait_for_item(watching, lambda update: False)

    if kind == "cluster":
        standalone_store = Store(ServiceSettings(redis_url=deployment.redis_url))
        with pytest.raises(RedisUnavailableError, match="set GOLDTOWER_REDIS_CLUSTER"):
            await AccessStore(standalone_store).read_revocation("a")  # Its slot is on another node.
        await standalone_store.close()


@pytest.mark.parametrize("signal", ["SIGKILL", "SIGSTOP"])
async def test_matches_continue_after_a_failover_that_loses_steps(
    create_deployment, connect, signal
):
    deployment = await create_deployment("cluster", copies=True)
    game, _ = await asyncio.gather(deployment.start_game(), deployment.start_matchmaker())

    failing_port, tables = deployment.find_node_port(), {}
    while len(tables) < 2:  # One match on the node that will fail, and one on another.
        match_id, seated = await start_duel(deployment, connect, game.address)
        tables[deployment.find_node_port(match_id) == failing_port] = match_id, seated
    (hit, (p0, p1)), (spared, bystanders) = tables[True], tables[False]
    deployment.shorten_deck(spared)
    await play_moves(hit, [p0, p1], 4)
    with create_node_client(failing_port) as primary:
        offset, replica_port = read_replication_state(primary)
        with create_node_client(replica_port) as replica:
            await wait_until(lambda: replica.info("replication")["slave_repl_offset"] >= offset)
            replica.config_set("masterauth", "not the password")
            replica.client_kill_filter(_type="master")
    await play_moves(hit, [p0, p1], 3)  # Acknowledged, but on one node alone.
    watching = p0.watch(hit)
    assert (await anext(watching)).view.seq == 8
    elsewhere = asyncio.ensure_future(play_all_to_end(bystanders, spared))

    deployment.redis.config_set("cluster-node-timeout", 2000)
    next(server for server in deployment.redis_servers if server.port == failing_port).send_signal(
        signal
    )

    back = await wait_for_item(watching, lambda update: update.HasField("reset"))
    assert (back.reset.history_lost, back.view.seq) == (True, 5)
    for updates in await play_all_to_end([p0, p1], hit) + await elsewhere:
        assert_complete_stream(updates)
    verify_record(Record.parse(await p0.record(hit)))
    assert len({*await asyncio.gather(p0.find_match(), bystanders[0].find_match())}) == 1


def read_replication_state(primary):
    """Return the replication offset of `primary`, and its replica's port."""
    info = primary.info("replication")
    return info["master_repl_offset"], info["slave0"]["port"]


def test_cluster_requires_a_separate_broker(monkeypatch):
    monkeypatch.setenv("GOLDTOWER_REDIS_CLUSTER", "true")
    with pytest.raises(StartupError, match="set GOLDTOWER_BROKER_URL"):
        load_settings(ServiceSettings)
