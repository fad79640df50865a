"""Builds deploy/Dockerfile with buildah on stand-in bases, and runs Compose's commands from it.

It is slow and needs root, so only `make test-image` collects it. The containers share this
machine's network, on loopback.
"""

import asyncio
import os
import shutil
from contextlib import ExitStack, suppress

import psutil
import pytest

from goldtower_cli.runtime.directories import get_cache_directory
from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.conda_forge import fetch_package
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports
from tests.deploy.manifests import ROOT, fetch_program, read_compose_services, run_process
from tests.deploy.node import LONG_TIMEOUT_VARIABLES, SETTINGS, read_image_entrypoint
from tests.deploy.test_compose import fetch_page, make_secrets, play_bot_and_queue_matches
from tests.support.deployment import Deployment
from tests.support.players import PASSWORD, create_account_client
from tests.support.postgres import migrate_database

pytestmark = pytest.mark.timeout(3600)

PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()
STORE = get_cache_directory() / f"stand-ins-{PYTHON_VERSION}"
BUILDAH = [shutil.which("buildah"), "--root", f"{STORE}/images", "--runroot", f"{STORE}/run"]
OPERATOR = 1234  # A host uid that does not exist in the image.


@pytest.fixture(scope="module")
def containers():
    """A container of each of the Dockerfile's targets, by the target's name."""
    assert os.geteuid() == 0, "debootstrap needs root"
    assert all(map(shutil.which, ["buildah", "debootstrap"])), "install buildah and debootstrap"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        redis = runner.run(fetch_program("redis-server"))
        python = runner.run(
            fetch_package("python", f"={PYTHON_VERSION}", print, STORE.with_name(PYTHON_VERSION))
        )
    run_process(ROOT / "scripts" / "stand_in_images.sh", STORE, redis.parent, python.parent)
    build = [*BUILDAH, "bud", "--layers", "--pull-never", "--isolation=chroot"]
    made = {}
    for name, target in {"service": [], "backup": ["--target=backup"]}.items():
        run_process(*build, *target, "-f", "deploy/Dockerfile", "-t", name, ".", cwd=ROOT)
        made[name] = run_process(*BUILDAH, "from", "--pull-never", name).strip()
    yield made
    run_process(*BUILDAH, "rm", "--all")
    run_process(*BUILDAH, "rmi", "--prune")


def build_container_command(container, command, variables, *options):
    named = [f"--env={name}={value}" for name, value in variables.items()]
    return [*BUILDAH, "run", "--isolation=chroot", *named, *options, container, "--", *command]


def mount_secrets(directory, redis_url, database_url):
    """Write Compose's secrets with the given URLs. Return the option that mounts them."""
    make_secrets(directory)
    (directory / "game" / "GOLDTOWER_REDIS_URL").write_text(redis_url)
    (directory / "game" / "GOLDTOWER_DATABASE_URL").write_text(database_url)
    return f"--volume={directory / 'game'}:/secrets:ro"


async def test_image_plays_a_match_as_its_own_user(
    containers, isolated_deployment, postgres, connect
):
    isolated_deployment.redis.config_set("appendfsync", "always")
    directory, services = (
        isolated_deployment.directory,
        await read_compose_services(isolated_deployment.directory),
    )
    secrets = mount_secrets(
        directory / "secrets", isolated_deployment.redis_url, postgres.create_database()
    )
    ports = dict(zip(("PORT", "WEB_PORT"), reserve_free_ports(2), strict=True))
    address = f"{LOOPBACK}:{ports['PORT']}"
    local = {
        f"GOLDTOWER_{of}HOST": LOOPBACK for of in ("", "METRICS_", "WEB_")
    } | LONG_TIMEOUT_VARIABLES
    local |= {f"GOLDTOWER_{name}": port for name, port in ports.items()}
    local["GOLDTOWER_GAME_ADDRESS"] = address

    def command(name, **variables):
        parts = [*read_image_entrypoint(), *services[name]["command"]]
        variables = services[name]["environment"] | local | variables
        return build_container_command(containers["service"], parts, variables, secrets)

    async def start(name):
        (port,) = reserve_free_ports(1)
        parts = command(name, GOLDTOWER_METRICS_PORT=port)
        child = ChildProcess(
            name, parts, directory / f"{name}.log", lambda: is_listening(LOOPBACK, port)
        )
        child.start()
        exit_stack.callback(kill_all, child)
        await child.wait_until_ready()
        return child

    assert "compiled" in run_process(
        *build_container_command(containers["service"], ["goldtower", "--version"], {})
    )
    run_process(
        *build_container_command(
            containers["service"], ["python", "-c", "import opentelemetry.sdk"], {}
        )
    )
    run_process(*command("migrate"))
    with ExitStack() as exit_stack:
        children = [await start(name) for name in SETTINGS]
        await play_bot_and_queue_matches(connect, address)
        assert "Monjan" in fetch_page(ports["WEB_PORT"], "")
        for child in children:
            inside = psutil.Process(child.pid).children(recursive=True)
            assert {each.uids().real for each in inside if "buildah" not in each.cmdline()[0]} == {
                10001
            }


async def test_backup_target_backs_up_and_restores_as_the_host_user(
    containers, isolated_deployment, postgres, connect
):
    service = (
        await read_compose_services(isolated_deployment.directory, COMPOSE_PROFILES="backup")
    )["backup"]
    host = isolated_deployment.directory / "host"
    host.mkdir()
    os.chown(host, OPERATOR, OPERATOR)

    def goldtower(action, site):
        secrets = mount_secrets(
            isolated_deployment.directory / action, site.redis_url, site.database_url
        )
        options = secrets, f"--volume={host}:/host", f"--user={OPERATOR}:{OPERATOR}"
        variables = service["environment"] | {"GOLDTOWER_NAMESPACE": site.namespace}
        command = [*read_image_entrypoint(), action, "/host/club"]
        run_process(*build_container_command(containers["backup"], command, variables, *options))

    isolated_deployment.database_url = migrate_database(postgres.create_database())
    isolated_deployment.address = (await isolated_deployment.start_game()).address
    player = await create_account_client(connect, isolated_deployment)
    match_id = await player.start_bot_match()
    goldtower("backup", isolated_deployment)
    made = (host / "club").stat()
    assert (made.st_uid, made.st_mode & 0o777) == (OPERATOR, 0o600)

    new = Deployment(isolated_deployment.directory / "new", postgres.create_database())
    new.namespace = isolated_deployment.namespace
    await new.start_redis(appendfsync="always")
    try:
        goldtower("restore", new)
        again = await connect((await new.start_game()).address)
        await again.sign_in(player.session.player.name, PASSWORD)
        assert await again.live_match() == match_id
    finally:
        await new.close()


def kill_all(child):
    """Kills buildah and the container's processes, which are in a session of their own."""
    if child.exit_status is None:
        for process in reversed(psutil.Process(child.pid).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()
    child.kill()
