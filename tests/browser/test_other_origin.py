"""A third party's page, on another port, calls the API with Connect and with the TypeScript SDK."""

import subprocess
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from goldtower_backend.lineup import Player
from goldtower_game.accounts.tokens import Identity, Tokens
from tests.browser.bundle import ESBUILD
from tests.browser.loop import async_fixture
from tests.support.deployment import SECRET

SCENARIOS = Path(__file__).parents[2] / "clients/typescript/test/browser-scenarios.ts"


@pytest.fixture(scope="module")
def page_html():
    options = "--bundle", "--global-name=scenarios", "--target=es2024"
    return f"<script>{subprocess.check_output([ESBUILD, SCENARIOS, *options], text=True)}</script>"


@async_fixture
async def run_scenario(chromium, page_html, shared_deployment):
    async def serve_page(_):
        return web.Response(text=page_html, content_type="text/html")

    async def run_scenario(name, argument):
        base_url = f"http://{shared_deployment.games[0].http_address}"
        return await page.evaluate(f"(args) => scenarios.{name}(...args)", [base_url, argument])

    app = web.Application()
    app.router.add_get("/", serve_page)
    async with TestServer(app) as server, await chromium.new_context() as context:
        page = await context.new_page()
        await page.goto(str(server.make_url("/")))
        yield run_scenario


@pytest.mark.parametrize("is_binary", [False, True], ids=["json", "binary"])
async def test_stock_connect_client_calls_streams_and_reads_errors(run_scenario, is_binary):
    assert await run_scenario("runStockClient", is_binary) == {
        "name": "塔",
        "errors": [["FailedPrecondition", "MATCH_NOT_OVER"], ["Unauthenticated", "NOT_SIGNED_IN"]],
        "hasResignation": True,
    }


async def test_sdk_refreshes_a_saved_session_and_plays_a_match(
    run_scenario, shared_deployment, connect
):
    session = (await connect(shared_deployment.address)).session
    identity = Identity(Player(session.player.id, session.player.name, guest=True), 0)
    expired_session = {
        "player": {"id": session.player.id},
        "accessToken": Tokens([SECRET], access_seconds=-3600).issue_session(identity).access_token,
        "refreshToken": session.refresh_token,
    }
    assert await run_scenario("playGuidedMatch", expired_session) == {
        "sessionChangeCount": 1,
        "error": ["UNREADABLE_MOVE", True],
        "place": 1,
    }
