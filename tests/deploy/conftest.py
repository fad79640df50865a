import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from goldtower_cli.stack.redis_server import find_redis
from tests.deploy.manifests import ROOT, run_process
from tests.deploy.node import Node


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The `bin` of a wheel built from the image's context. It reuses our dependencies."""
    source, venv = tmp_path_factory.mktemp("context"), tmp_path_factory.mktemp("installed")
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            copy = shutil.copytree if (ROOT / line[1:]).is_dir() else shutil.copy
            (source / line[1:]).parent.mkdir(exist_ok=True)
            copy(ROOT / line[1:], source / line[1:])
    pip, offline = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index"]
    plain = ["env", "GOLDTOWER_COMPILE=0"]  # scripts/try_install.sh tries the compiled wheel.
    run_process(
        *plain, *pip, "wheel", *offline, "--no-build-isolation", "--wheel-dir", source, source
    )
    run_process(sys.executable, "-m", "venv", "--without-pip", venv)
    run_process(
        *pip, "--python", venv / "bin" / "python", "install", *offline, *source.glob("*.whl")
    )
    # Python ignores .pth files in a directory added this way, so the checkout is not imported.
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return venv / "bin"


@pytest.fixture
async def node(tmp_path, installed, postgres):
    redis_server = await find_redis(print)
    async with Node(tmp_path, installed, redis_server, postgres.create_database()) as node:
        yield node
