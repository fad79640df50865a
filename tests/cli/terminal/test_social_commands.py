"""Phrases, blocks, reports and challenges in the terminal."""

import pytest

from tests.support.commands import wait_for_exit_status
from tests.support.correspondence import read_open_notices
from tests.support.machine import Machine, answer_prompts
from tests.support.players import create_token_client, start_match_for
from tests.support.waiting import wait_for_item, wait_until


@pytest.fixture
async def table(shared_deployment, tmp_path, connect):
    """A machine, its account and a rival's, and their casual match."""
    machine = Machine(tmp_path, shared_deployment.address)
    local_player, rival = [
        await create_token_client(shared_deployment, connect, shared_deployment.address)
        for _ in range(2)
    ]
    machine.save_session(local_player.session)
    match_id, _ = await start_match_for(shared_deployment, local_player, rival)
    return machine, local_player, rival, match_id


async def test_phrases_are_sent_muted_and_received_after_the_match(table):
    machine, _, rival, match_id = table
    name, phrase_stream = rival.session.player.name, rival.phrases(match_id)
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, ("You rejoin", "say"), ("say 3 +Nice move", "SAY nice"))
        terminal.expect("You: “Nice move!”")
        assert (await wait_for_item(phrase_stream)).phrase == 3
        await rival.send_phrase(match_id, "thanks")
        answer_prompts(terminal, (f"{name}: “Thank you!”", "mute"))
        terminal.expect("are hidden")
        await rival.send_phrase(match_id, "oops")
        terminal.sendline("say 1")
        terminal.expect("You: “Hello!”")
        assert "Oops" not in terminal.before
        terminal.sendline("unmute")
        terminal.expect("are shown")

        await rival.resign(match_id)
        answer_prompts(terminal, ("Another match", "say good game"))
        terminal.expect("You: “Good game!”")
        await rival.send_phrase(match_id, "another")
        answer_prompts(terminal, ("(?s)“Another one.*Another match", "challenge"))
        terminal.expect(f"Invited: {name}")
        assert await wait_until(lambda: read_open_notices(rival))
    await phrase_stream.aclose()


async def test_phrase_is_shown_in_the_recipient_language(table, monkeypatch):
    machine, _, rival, match_id = table
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, ("対戦に戻ります", "say　よろしく"))
        terminal.expect("あなた「よろしくお願いします！」")
        await rival.send_phrase(match_id, "one-moment")
        terminal.expect("「少々お待ちください。」")


async def test_rival_is_blocked_listed_and_unblocked(table):
    machine, local_player, rival, _ = table
    name = rival.session.player.name
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, ("You rejoin", "block"), (f"{name} is blocked", "quit"))
        assert wait_for_exit_status(terminal) == 0
    assert f"1  {name}" in machine.run("block")
    assert "no block is lifted" in machine.run("unblock", "someone else", status=1)
    assert "no longer blocked" in machine.run("unblock", name.upper())
    assert await local_player.blocked() == []
    machine.run("block", name)
    assert [each.id for each in await local_player.blocked()] == [rival.session.player.id]
