"""One whole match in Firefox."""

import json

import pytest
from google.protobuf.json_format import MessageToDict

from goldtower.v1.matches_pb2 import CAUSE_MOVE
from goldtower_engine import HouseRules
from tests.browser.firefox import run_firefox
from tests.support.players import assert_complete_stream, extract_steps

pytestmark = pytest.mark.timeout(600)

STORE = "for (const [key, value] of arguments[0]) localStorage[`goldtower.${key}`] = value"
RECORD_ERRORS = """
  window.errors = [];
  const note = (event) => errors.push(String(event.message ?? event.reason ?? event.blockedURI));
  for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
    window.addEventListener(kind, note);
"""
BUTTON = """
  const buttons = [...document.querySelectorAll("button[data-move]:enabled")];
  return buttons.find((each) => arguments[0].includes(each.dataset.move) && each.offsetWidth);
"""


async def test_full_match_and_replay_work_in_firefox(shared_deployment, gateway, connect, tmp_path):
    client = await connect(shared_deployment.address)
    rules = HouseRules(start_money=2000, goal_money=2300)
    match_id, clicks = await client.start_bot_match(["easy"], rules), 0
    session = MessageToDict(client.session, preserving_proto_field_name=True)
    stored = {"session": session, "pace": "instant", "muted": True}
    async with run_firefox(tmp_path) as firefox:
        await firefox.command("url", url=f"http://{gateway.address}/")
        await firefox.run(STORE, [(key, json.dumps(value)) for key, value in stored.items()])
        await firefox.command("refresh")
        await firefox.run(RECORD_ERRORS)
        await firefox.command("url", url=f"http://{gateway.address}/#/match/{match_id}")
        async for view in client.decisions(match_id):
            legal = [move.text for move in view.game.legal_moves]
            await firefox.click_when_found(BUTTON, legal)
            clicks += 1
        await firefox.expect_text("Replay")

        updates = [update async for update in client.watch(match_id, from_start=True)]
        assert_complete_stream(updates)
        game = updates[-1].view.game
        moves = [step for step in extract_steps(updates) if step.cause == CAUSE_MOVE]
        assert sum(step.seat == game.seat for step in moves) == clicks > 0
        for score in game.result.scores:
            await firefox.expect_text(str(score))
        await firefox.command("url", url=f"http://{gateway.address}/#/replay/{match_id}")
        await firefox.expect_text("Download the record")
        assert await firefox.run("return window.errors") == []
