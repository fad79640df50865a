"""The TypeScript SDK as a user gets it: a tarball, installed outside the checkout."""

import asyncio
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.deploy.manifests import run_process
from tests.support.programs import find_program
from tests.support.waiting import TIMEOUT_SECONDS

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "bot.ts"


@pytest.fixture
def project_directory(tmp_path):
    npm = find_program("npm")
    run_process(npm, "pack", "--workspace=goldtower-sdk", "--pack-destination", tmp_path, cwd=ROOT)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tarball,) = tmp_path.glob("*.tgz")
    run_process(npm, "install", "--prefer-offline", "--no-audit", tarball, cwd=tmp_path)
    return tmp_path


async def test_example_plays_a_match_through_a_restart(shared_deployment, project_directory):
    game = await shared_deployment.start_game()
    example = await asyncio.create_subprocess_exec(
        find_program("node"),
        shutil.copy(EXAMPLE, project_directory),
        f"http://{game.http_address}",
        stdout=subprocess.PIPE,
    )
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            first_line = await example.stdout.readline()
            game.child.kill()
            assert first_line.startswith(b"Step ")
            assert example.returncode is None
            await game.restart()
            output = (first_line + (await example.communicate())[0]).decode()
    finally:
        game.child.kill()
        if example.returncode is None:
            example.kill()
    assert example.returncode == 0
    assert re.search(r"Match \w+: place [12], score -?\d+", output)
    step_numbers = [int(number) for number in re.findall(r"Step (\d+)", output)]
    assert step_numbers == sorted(set(step_numbers))


def test_docs_snippet_matches_the_example():
    page = (ROOT / "docs" / "clients" / "typescript.md").read_text()
    assert re.findall(r"(?s)```ts\n(.*?)```", page)[0] in EXAMPLE.read_text()
