"""The terminal's match screen: the guided match, rival and bot status, and invitations."""

import asyncio
from contextlib import aclosing

from tests.support.commands import wait_for_exit_status
from tests.support.correspondence import create_accounts
from tests.support.japanese import LOCALE, find_english_words
from tests.support.machine import PROMPT, Machine, answer_prompts
from tests.support.players import start_duel


def test_new_player_is_offered_the_guided_match_and_wins_with_enter(machine):
    assert "guided match: goldtower play --guided" in machine.run("play", "--pace", "0")
    typed = "y\n" + "\n" * 15 + "y\n"
    output = machine.run("play", "--guided", "--pace", "0", input_text=typed)
    assert "New here" not in output
    for words in (
        "Give up your match against bots",
        "Claim this free land",
        "You won the battle",
        "1st  You: 5500 = 5000 cash + 500 for 5 lands",
        "You sit down with [Normal bot]",
    ):
        assert words in output


def test_guide_is_translated_and_skippable(machine, monkeypatch):
    monkeypatch.setenv("LC_ALL", LOCALE)
    output = machine.run("play", "--guided", "--pace", "0", input_text="\n\nＳＫＩＰ\n1\n")
    guided, _, ordinary = output.partition("ＳＫＩＰ")
    assert "6のカード2枚で" in guided
    assert ("あなたの番です" in ordinary, "skip" in ordinary) == (True, False)
    assert not find_english_words(output) - {"Guest"}


async def test_disconnected_rival_is_marked_and_the_prompt_stays(
    shared_deployment, machine, connect
):
    match_id, (local_player, rival) = await start_duel(
        shared_deployment, connect, shared_deployment.address
    )
    machine.save_session(local_player.session)
    with machine.open_terminal("play") as terminal:
        terminal.expect(PROMPT)
        async with aclosing(rival.watch(match_id)) as updates:
            await anext(updates)
        await asyncio.to_thread(terminal.expect, r"is disconnected, and will have \d")
        async with aclosing(rival.watch(match_id)) as updates:
            await anext(updates)
            terminal.expect("is connected again")
        terminal.sendline("1")
        terminal.expect("You rolled")


async def test_late_bot_is_reported(isolated_deployment, tmp_path):
    game = await isolated_deployment.start_game()  # There is no worker.
    with Machine(tmp_path, game.address).open_terminal("play", "--guided") as terminal:
        answer_prompts(terminal, *[(PROMPT, "")] * 3)
        terminal.expect_exact("[Easy bot] is late")


async def test_invitation_is_shown_during_a_bot_match(shared_deployment, machine, connect):
    local_player, rival = await create_accounts(shared_deployment, connect)
    machine.save_session(local_player.session)
    with machine.open_terminal("play") as terminal:
        terminal.expect(PROMPT)
        room = await rival.create_room(2, invite=local_player.session.player.name)
        answer_prompts(
            terminal,
            (f"invites you[^\n]*goldtower play --room {room.code}", "resign"),
            ("Give up this match", "y"),
            ("(?s)invites you.*Another match", "accept"),
            (f"You sit down with {rival.session.player.name}", "quit"),
        )
        assert wait_for_exit_status(terminal) == 0
