import socket

import aiohttp
import psutil
import pytest

from goldtower_cli.stack.ports import reserve_free_ports
from tests.support.commands import open_terminal, run_cli, wait_for_exit_status
from tests.support.deployment import SECRET
from tests.support.players import assert_complete_stream, play_to_end
from tests.support.waiting import wait_for_item, wait_until


def list_descendants(terminal):
    return psutil.Process(terminal.pid).children(recursive=True)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_up_locks_its_directory_stops_children_and_resumes_matches(tmp_path, connect):
    port, web_port = reserve_free_ports(2)
    with open_terminal(tmp_path, "up", "--port", port, "--web-port", web_port) as up:
        up.expect(f"Play in your browser: http://127.0.0.1:{web_port}")
        assert "goldtower is up" not in up.before
        up.expect(f"goldtower is up at 127.0.0.1:{port}")
        client = await connect(f"127.0.0.1:{port}")
        async with aiohttp.ClientSession(f"http://127.0.0.1:{web_port}") as http:
            assert "Monjan Gold Tower" in await (await http.get("/")).text()
            response = await http.post("/goldtower.v1.AccountService/SignInAsGuest", json={})
            assert "session" in await response.json()
        match_id = await client.start_bot_match()
        await client.play(await wait_for_item(client.decisions(match_id)), "roll")
        push_key = (await client.delivery()).push_key
        assert push_key
        assert "1 web, 1 notifier" in run_cli(tmp_path, "status").stdout
        children = list_descendants(up)
        sockets = [each for child in children for each in child.net_connections()]
        listening = {each.laddr.ip for each in sockets if each.status == "LISTEN"}
        assert listening <= {"127.0.0.1", "::ffff:127.0.0.1"}

        second = run_cli(tmp_path, "up", "--port", 0)
        assert (second.returncode, "another goldtower is using" in second.stderr) == (1, True)

        up.sendintr()
        assert wait_for_exit_status(up) == 0
        assert len(children) >= 6
        assert all(map(has_exited, children))

    with (
        socket.create_server(("127.0.0.1", 0)) as occupied_socket,
        open_terminal(
            tmp_path, "up", "--port", port, web_port=occupied_socket.getsockname()[1]
        ) as up,
    ):
        up.expect(f"(?s)browser: http://127.0.0.1:{web_port}.*is busy.*goldtower is up")
        assert await client.live_match() == match_id
        assert (await client.delivery()).push_key == push_key
        assert_complete_stream(await play_to_end(client, match_id))


async def test_up_restarts_dead_children_and_they_exit_with_it(tmp_path, connect):
    with open_terminal(
        tmp_path, "up", "--port", 0, bot_fill_seconds=0.1, bot_turn_seconds=600
    ) as up:
        up.expect(r"goldtower is up at (\S+) ")
        client = await connect(up.match[1])
        for child in psutil.Process(up.pid).children():
            child.kill()
            up.expect("starting it again")
        assert_complete_stream(await play_to_end(client, await client.find_match()))

        children = list_descendants(up)
        psutil.Process(up.pid).kill()
        await wait_until(lambda: all(map(has_exited, children)))


def test_busy_port_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as occupied_socket:
        port = occupied_socket.getsockname()[1]
        up = run_cli(tmp_path, "up", "--port", port)
        game = run_cli(tmp_path, "serve", "game", port=port, metrics_port=0, secret=SECRET)
    assert (up.returncode, game.returncode) == (1, 1)
    assert f"port {port} is busy" in up.stderr
    assert f"cannot listen on 127.0.0.1:{port}: the port is busy" in game.stderr


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (["serve", "game"], {}, "GOLDTOWER_SECRET: set it to at least 32"),
        (["serve", "game"], {"secret": "hush" * 10}, "GOLDTOWER_SECRET: set it to at least 32"),
        (["migrate"], {"database_url": "mysql://a:hush@b/c"}, "GOLDTOWER_DATABASE_URL: expected"),
        (["serve", "ai"], {"redis_url": "http://:hush@x"}, "GOLDTOWER_REDIS_URL: expected a URL"),
        (["up", "--port", 0], {"turn_seconds": "soon"}, "GOLDTOWER_TURN_SECONDS: Input should"),
    ],
)
def test_invalid_setting_is_reported(tmp_path, arguments, settings, message):
    result = run_cli(tmp_path, *arguments, **settings)
    assert result.returncode == 1
    assert message in result.stderr
    assert "hush" not in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.one_redis
async def test_demo_prints_a_full_match_and_cleans_up_redis(isolated_deployment, tmp_path):
    demo = run_cli(tmp_path, "demo", redis_url=isolated_deployment.redis_url)
    assert demo.returncode == 0, demo.stderr
    assert "The page is at http://127.0.0.1:" in demo.stdout
    assert "Normal bot rolled" in demo.stdout
    assert "Game over" in demo.stdout
    assert isolated_deployment.redis.info("commandstats")["cmdstat_xadd"]["calls"] > 10
    assert isolated_deployment.redis.keys() == []
