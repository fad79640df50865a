"""The Compose file, the image and the workflow."""

import asyncio
import os
import secrets
import shutil
import subprocess
import urllib.request

import pytest
import yaml

from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from tests.deploy.manifests import ROOT, fetch_program, read_compose_services, run_process
from tests.deploy.node import (
    DOCKERFILE,
    SETTINGS,
    get_default_ports,
    read_image_entrypoint,
    read_image_variables,
)
from tests.support.containers import is_docker_available
from tests.support.players import assert_complete_stream, play_all_to_end, play_to_end
from tests.support.waiting import wait_until

COMPOSE = ROOT / "deploy" / "compose"


@pytest.fixture
async def services(tmp_path):
    return await read_compose_services(tmp_path)


def test_ports_are_published_on_loopback_and_mounted_files_exist(services):
    for service in services.values():
        assert all(port["host_ip"] == LOOPBACK for port in service.get("ports", []))
        for mount in service.get("volumes", []):
            assert mount["type"] == "volume" or (ROOT / mount["source"]).is_file()


def test_prometheus_scrapes_each_metrics_port():
    jobs = yaml.safe_load((COMPOSE / "prometheus.yml").read_text())["scrape_configs"]
    found = [each for job in jobs for each in job["dns_sd_configs"]]
    assert {each["names"][0]: each["port"] for each in found} == {
        name: get_default_ports(name)["metrics_port"] for name in SETTINGS
    }


def make_secrets(directory):
    for name in ("game", "postgres", "redis"):
        (directory / name).mkdir(parents=True, exist_ok=True)
    run_process("sh", COMPOSE / "secrets.sh", directory)
    return {file: file.read_text() for file in directory.glob("*/*")}


def test_secret_generation_is_idempotent(tmp_path):
    assert make_secrets(tmp_path) == make_secrets(tmp_path)


def test_missing_push_key_is_generated_and_other_secrets_are_kept(tmp_path):
    before, key = make_secrets(tmp_path), tmp_path / "game" / "GOLDTOWER_PUSH_KEY"
    key.unlink()
    after = make_secrets(tmp_path)
    assert [file for file in before if before[file] != after[file]] == [key]


async def test_game_and_notifier_share_mail_settings(tmp_path):
    given = {"GOLDTOWER_SMTP_URL": "smtp://mail.example", "GOLDTOWER_PUBLIC_URL": "https://example"}
    services = await read_compose_services(tmp_path, **given)
    game, notifier = services["game"], services["notifier"]
    assert game["volumes"] == notifier["volumes"]
    assert game["environment"] == notifier["environment"] | {
        "GOLDTOWER_TRUSTED_PROXIES": "",
        "GOLDTOWER_HTTP_PORT": "8080",
        "GOLDTOWER_HTTP_ALLOWED_HOSTS": "localhost",
        "GOLDTOWER_HTTP_ALLOWED_ORIGINS": "localhost",
    }
    expected = {
        name
        for name, each in services.items()
        if given.items() <= each.get("environment", {}).items()
    }
    assert expected == {"game", "notifier"}


async def test_domain_exposes_only_the_proxy_and_sets_the_public_url(tmp_path):
    services = await read_compose_services(
        tmp_path, COMPOSE_PROFILES="public", GOLDTOWER_DOMAIN="play.example"
    )
    ports = [(name, port) for name in services for port in services[name].get("ports", [])]
    public = {(name, port["published"]) for name, port in ports if port["host_ip"] != LOOPBACK}
    assert public == {("proxy", "80"), ("proxy", "443")}
    assert services["notifier"]["environment"]["GOLDTOWER_PUBLIC_URL"] == "https://play.example"


async def test_tracing_variables_reach_each_service(tmp_path):
    given = {"OTEL_EXPORTER_OTLP_ENDPOINT": "http://collector:4317", "OTEL_PROPAGATORS": "b3"}
    services = await read_compose_services(tmp_path, **given)
    for name in SETTINGS:
        variables = services[name]["environment"]
        assert {key: variables[key] for key in variables if key.startswith("OTEL_")} == given


async def test_backup_tools_come_from_the_store_images(tmp_path):
    services = await read_compose_services(tmp_path, COMPOSE_PROFILES="backup")
    assert services["backup"]["volumes"] == services["game"]["volumes"]
    assert f"FROM {services['postgres']['image']} " in DOCKERFILE.read_text()
    assert f"--from={services['redis']['image']} " in DOCKERFILE.read_text()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [([], "usage:"), (["--restore"], "usage:"), (["--restore", "a b"], "a b.keys is missing")],
)
def test_backup_script_reports_missing_arguments(tmp_path, arguments, expected):
    command = [COMPOSE / "backup.sh", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, expected in done.stderr) == (1, True)


async def play_bot_and_queue_matches(connect, address):
    alone, *pair = [await connect(address) for _ in range(3)]
    assert_complete_stream(await play_to_end(alone, await alone.start_bot_match()))
    (match_id,) = {*await asyncio.gather(*(each.find_match() for each in pair))}
    for updates in await play_all_to_end(pair, match_id):
        assert_complete_stream(updates)


async def test_container_commands_play_a_match_as_processes(services, node, connect):
    volumes = node.directory / "volumes"
    for file, text in make_secrets(volumes).items():
        file.write_text(node.localize_value(text))

    def container(name, entrypoint):
        service = services[name]
        mounts = {each["target"]: each["source"] for each in service.get("volumes", [])}
        directory = str(volumes / mounts.get("/secrets", "").removesuffix("-secrets"))

        def local(text):
            return text.replace("/secrets", directory).replace("$$", "$")

        command = [*(service.get("entrypoint") or entrypoint), *service["command"]]
        variables = read_image_variables() | service.get("environment", {})
        return [*map(local, command)], {name: local(text) for name, text in variables.items()}

    await node.start_redis_container(*container("redis", []))
    await node.run_to_completion(*container("migrate", read_image_entrypoint()))
    game, _, _, web, _ = await asyncio.gather(
        *(node.start_service(name, *container(name, read_image_entrypoint())) for name in SETTINGS)
    )
    node.balancer.ports.append(game.port)
    assert "Monjan" in fetch_page(web.port, "")
    await play_bot_and_queue_matches(connect, node.balancer.address)
    assert (await (await connect(node.balancer.address)).delivery()).push_key


@pytest.mark.timeout(1200)  # It may have images to pull.
async def test_image_plays_a_match_under_compose(connect):
    if not (shutil.which("docker") and is_docker_available()):
        pytest.skip("no Docker engine answers, so the image is neither built nor run")
    name = f"goldtower-test-{secrets.token_hex(4)}"
    game, web, prometheus, grafana, alertmanager = reserve_free_ports(5)
    ports = {"GOLDTOWER_PORT": game, "PROMETHEUS_PORT": prometheus, "GRAFANA_PORT": grafana}
    ports |= {"GOLDTOWER_WEB_PORT": web, "ALERTMANAGER_PORT": alertmanager}
    variables = os.environ | {"GOLDTOWER_IMAGE": name} | {key: str(ports[key]) for key in ports}

    def compose(*arguments):
        return run_process("docker", "compose", "-p", name, *arguments, cwd=ROOT, env=variables)

    def health():
        return compose("ps", "--format", "{{.Health}}", "game").strip()

    try:
        compose("up", "--detach")
        await wait_until(lambda: health() == "healthy")
        await play_bot_and_queue_matches(connect, f"{LOOPBACK}:{game}")
        await wait_until(
            lambda: fetch_page(prometheus, "api/v1/targets").count('"health":"up"') == len(SETTINGS)
        )
        assert "Monjan" in fetch_page(web, "")
        await wait_until(lambda: '"type":"dash-db"' in fetch_page(grafana, "api/search"))
    finally:
        print(compose("logs", "--tail=50"))
        compose("down", "--volumes")
        run_process("docker", "image", "rm", "--force", name)


def fetch_page(port, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(f"http://{LOOPBACK}:{port}/{path}", timeout=10) as reply:
            return reply.read().decode()
    except OSError:
        return ""


async def test_workflow_passes_actionlint():
    run_process(await fetch_program("actionlint"), *(ROOT / ".github" / "workflows").glob("*.yml"))
