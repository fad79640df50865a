"""Runs the docs' examples verbatim, and checks their links."""

import asyncio
import os
import re
from pathlib import Path

from goldtower_engine import Record
from tests.support.programs import find_program_directory

ROOT = Path(__file__).parents[2]


def extract_code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


async def test_grpcurl_example_plays_a_match(shared_deployment):
    path = f"{await find_program_directory('grpcurl', 'grpcurl')}:{os.environ['PATH']}"
    script = "".join(extract_code_blocks("clients/api.md", "bash")).replace(
        "127.0.0.1:50051", shared_deployment.address
    )
    shell = await asyncio.create_subprocess_exec(
        "bash", "-ec", script, env={"PATH": path}, stdout=asyncio.subprocess.PIPE
    )
    output = (await shell.communicate())[0].decode()
    assert shell.returncode == 0
    for shown in ("SERVING", "goldtower.v1.MatchService", "CAUSE_MOVE", "ENDING_RESIGNATION"):
        assert shown in output


async def test_curl_example_starts_a_match_over_connect(shared_deployment):
    (script,) = extract_code_blocks("clients/transports.md", "bash")
    script = script.replace("127.0.0.1:8080", shared_deployment.http_address)
    shell = await asyncio.create_subprocess_exec(
        "bash", "-ec", script, env={"PATH": os.environ["PATH"]}, stdout=asyncio.subprocess.PIPE
    )
    output = (await shell.communicate())[0].decode()
    assert shell.returncode == 0
    assert re.fullmatch(r'{"view":.*"Curl".*}{}{"code":"not_found".*"MATCH_NOT_FOUND".*', output)


def test_docs_snippet_matches_the_example_bot():
    assert (
        extract_code_blocks("clients/api.md", "python")[0]
        in (ROOT / "examples" / "bot.py").read_text()
    )


def test_engine_example_runs(capsys):
    exec(extract_code_blocks("clients/api.md", "python")[1], {})
    assert "places=" in capsys.readouterr().out


def test_example_record_replays():
    *_, (game, _) = Record.parse(extract_code_blocks("clients/records.md", "json")[0]).replay()
    assert game.position()["lands"]["4"]["meld"] == ["F3", "W3", "*3"]


def test_doc_links_resolve_to_files_and_headings():
    links = [
        (page, link)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
        for link in re.findall(r"\]\((?!http)([^) ]+)\)", page.read_text())
    ]
    assert len(links) > 100
    for page, link in links:
        path, _, anchor = link.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), (page.name, link)
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", file.read_text().lower())
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert anchor in anchors, (page.name, link)
