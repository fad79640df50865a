import asyncio
import ssl

import pytest

from goldtower_cli.stack.ports import reserve_free_ports
from tests.support.certificates import generate_certificate
from tests.support.commands import run_cli
from tests.support.deployment import SECRET
from tests.support.players import assert_complete_stream, play_to_end, wait_for_hint
from tests.support.proxy import Proxy
from tests.support.tasks import start_match_with_bot_to_act
from tests.support.waiting import wait_for_item, wait_until


async def test_client_connects_over_tls_only_with_a_trusted_certificate(
    isolated_deployment, tmp_path, monkeypatch
):
    certificate, (port,) = generate_certificate(tmp_path), reserve_free_ports(1)
    game = await isolated_deployment.start_game(
        tls_port=port, tls_certificate=certificate.chain, tls_key=certificate.key
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*certificate)
    tls.set_alpn_protocols(["h2"])

    async def run_for_exit_status(port, *command):
        server = "--server", f"https://127.0.0.1:{port}"
        return (await asyncio.to_thread(run_cli, tmp_path, *command, *server)).returncode

    async with Proxy(game.port, tls) as gateway:
        assert await run_for_exit_status(port, "leaderboard") == 1
        monkeypatch.setenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", certificate.chain)
        assert await run_for_exit_status(port, "load", "--matches", 1) == 0
        assert await run_for_exit_status(gateway.port, "leaderboard") == 0


def test_mismatched_tls_key_is_reported(tmp_path):
    ours, other = generate_certificate(tmp_path), generate_certificate(tmp_path, "other")
    ports = dict(
        zip(("port", "tls_port", "metrics_port", "redis"), reserve_free_ports(4), strict=True)
    )
    settings = {"redis_url": f"redis://127.0.0.1:{ports.pop('redis')}", "secret": SECRET, **ports}
    game = run_cli(
        tmp_path, "serve", "game", tls_certificate=ours.chain, tls_key=other.key, **settings
    )
    assert (game.returncode, f"with the key {other.key}" in game.stderr) == (1, True)


@pytest.mark.one_redis
async def test_services_verify_redis_tls_and_password(
    create_deployment, store_kind, connect, tmp_path
):
    ours, other = generate_certificate(tmp_path), generate_certificate(tmp_path, "other")
    (port,) = reserve_free_ports(1)
    tls = {"port": port, "cert-file": ours.chain, "key-file": ours.key, "auth-clients": "no"}
    deployment = await create_deployment(
        store_kind, **{f"tls-{name}": value for name, value in tls.items()}
    )

    def build_url(password="password", trusted=ours):
        return f"rediss://:{password}@127.0.0.1:{port}?ssl_ca_certs={trusted.chain}"

    deployment.redis_url = build_url()
    game, _, wrong_password = await asyncio.gather(
        deployment.start_game(bot_fill_seconds=0.1),
        deployment.start_matchmaker(),
        deployment.start_matchmaker(redis_url=build_url("guess")),
    )
    lanes = {"workers": 1, "hard_workers": 0, "think_seconds": 0.01}
    _, untrusting_worker = await asyncio.gather(
        deployment.start_worker(game.address, **lanes),
        deployment.start_worker(
            game.address, **lanes, hint_workers=0, redis_url=build_url(trusted=other)
        ),
    )
    client = await connect(game.address)
    await client.resign(await client.find_match())
    assert_complete_stream(
        await play_to_end(client, await start_match_with_bot_to_act(client, "normal"))
    )
    assert await wait_for_hint(
        client, await wait_for_item(client.decisions(await client.start_bot_match()))
    )

    await wait_until(lambda: "invalid username-password" in wrong_password.read_log())
    await wait_until(lambda: "CERTIFICATE_VERIFY_FAILED" in untrusting_worker.read_log())
    assert "guess" not in wrong_password.read_log()
    assert ":password@" not in untrusting_worker.read_log()
