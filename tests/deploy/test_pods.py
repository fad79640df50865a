"""The rendered pods, run as real processes from the installed wheel."""

import asyncio

import pytest

from tests.deploy.manifests import K8S, Manifests, generate_secret
from tests.deploy.node import SETTINGS, Kubelet
from tests.support.bot_runs import SHORT_RULES
from tests.support.players import assert_complete_stream, play_all_to_end, play_to_end
from tests.support.waiting import wait_until


@pytest.fixture
async def kubelet(node):
    kubelet = Kubelet(
        node, await Manifests.from_directory(K8S / "overlays" / "production"), generate_secret()
    )
    await kubelet.start_redis()
    await wait_until(kubelet.is_redis_ready)
    return kubelet


async def test_concurrent_pods_migrate_once(kubelet):
    said = await asyncio.gather(*(kubelet.run_init_containers("game") for _ in range(3)))
    assert sorted("migrated" in each for each in said) == [False, False, True]


async def test_the_services_stay_alive_and_ready_without_redis(kubelet):
    pods = await asyncio.gather(*map(kubelet.start, SETTINGS))
    kubelet.redis.kill()
    assert not kubelet.is_redis_ready()
    await wait_until(
        lambda: all(pod.service.read_metric("goldtower_redis_errors_total") for pod in pods[:2])
    )
    for pod in pods:
        assert await pod.passes_probe("livenessProbe")
        assert await pod.passes_probe("readinessProbe")


async def test_pods_start_without_a_push_key(kubelet, connect):
    del kubelet.secret["push-key"]
    await asyncio.gather(kubelet.start("game"), kubelet.start("notifier"))
    assert not (await (await connect(kubelet.node.balancer.address)).delivery()).push_key


async def test_a_rolling_update_under_load_drops_no_match_and_no_token(kubelet, connect):
    """The update is the second step of a rotation: the two secrets are swapped."""
    secrets = kubelet.secret["secret"], generate_secret()["secret"]
    kubelet.secret["secret"], kubelet.secret["other-secret"] = secrets
    names = ["game", "game", "matchmaker", "ai"]
    old_pods = await asyncio.gather(*map(kubelet.start, names))
    assert sum("migrated" in pod.init_output for pod in old_pods) == 1
    kubelet.secret["other-secret"], kubelet.secret["secret"] = secrets

    alone, *pair = [await connect(kubelet.node.balancer.address) for _ in range(3)]
    trio = [await connect(kubelet.node.balancer.address) for _ in range(3)]
    rolled, played = asyncio.Event(), set()
    tables = [[alone], pair, trio]
    steps = [0] * len(tables)
    token = alone.session.access_token

    async def think():
        """Throttle the clients, which would otherwise starve the starting pods of CPU."""
        if not rolled.is_set():
            await asyncio.sleep(0.2)

    async def play_a_match(number):
        def count(_):
            steps[number] += 1

        table = tables[number]
        if len(table) == 1:
            match_id = await alone.start_bot_match()
        else:
            (match_id,) = {*await asyncio.gather(*(each.find_match(len(table)) for each in table))}
        for updates in await play_all_to_end(table, match_id, count, think):
            assert_complete_stream(updates)
        played.add((table[0], match_id))

    async def keep_playing(number):
        while not rolled.is_set():
            await play_a_match(number)

    async def every_table_moves():
        before = [*steps]
        await wait_until(lambda: all(now > then for now, then in zip(steps, before, strict=True)))

    async with asyncio.TaskGroup() as load:
        for number in range(len(tables)):
            load.create_task(keep_playing(number))
        for name, old in zip(names, old_pods, strict=True):
            await kubelet.start(name)
            await every_table_moves()
            assert await kubelet.stop(old) == 0
        await every_table_moves()
        rolled.set()

    await play_a_match(1)  # Only the new matchmaker can have seated this one.
    for client, match_id in played:
        await wait_until(lambda client=client, match_id=match_id: is_archived(client, match_id))
    assert alone.session.access_token == token
    for log in kubelet.node.directory.glob("*.log"):
        assert '"level": "error"' not in log.read_text()


async def is_archived(client, match_id):
    return match_id in str(await client.history(size=100))


async def test_open_stream_moves_to_a_new_replica(kubelet, connect):
    old = await kubelet.start("game", GOLDTOWER_CONNECTION_AGE_SECONDS="1")
    client = await connect(kubelet.node.balancer.address)
    match_id = await client.start_bot_match(["easy"], SHORT_RULES)
    watching = asyncio.Event()

    async with asyncio.TaskGroup() as tasks:
        # With no worker yet, the match waits for its bot and the stream stays open.
        play = tasks.create_task(play_to_end(client, match_id, lambda _: watching.set()))
        await watching.wait()
        new = await kubelet.start("game")
        await wait_until(lambda: new.service.read_metric("goldtower_open_streams"))
        await wait_until(lambda: not old.service.read_metric("goldtower_open_streams"))
        await kubelet.start("ai")

    assert_complete_stream(play.result())


async def test_tokens_survive_secret_rotation(kubelet, connect):
    old = await kubelet.start("game")
    client = await connect(kubelet.node.balancer.address)
    token = client.session.access_token
    kubelet.secret |= {
        "secret": generate_secret()["secret"],
        "other-secret": kubelet.secret["secret"],
    }
    await kubelet.start("game")
    await kubelet.stop(old)
    assert await client.live_match() is None
    assert client.session.access_token == token
