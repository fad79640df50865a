"""`goldtower bot run`, as a process against running services."""

import asyncio
import json
import re

import psutil
import pytest

from goldtower.v1.matches_pb2 import CAUSE_TIME_OUT
from goldtower_sdk import Client
from tests.support.bot_runs import SHORT_RULES, run_bot
from tests.support.machine import Machine, generate_name
from tests.support.players import (
    PASSWORD,
    create_account_client,
    create_token_client,
    extract_steps,
    play_to_end,
)
from tests.support.waiting import wait_for_item, wait_until

BOT_MODULE_SOURCE = """
import os
from pathlib import Path

def choose(view, source):
    return source.choice(view.legal)

def faulty(view, source):
    calls = Path("calls")
    calls.write_text(calls.read_text() + "." if calls.exists() else "")
    match len(calls.read_text()):
        case 0: 1 / 0
        case 1: return "fire @1"
        case 2: return "resign p0"
        case 3: os._exit(1)
        case 4:
            while True: pass
    return source.choice(view.legal)
"""


@pytest.fixture(autouse=True)
def bot_module(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(BOT_MODULE_SOURCE)
    monkeypatch.chdir(tmp_path)


def read_credentials(machine):
    (file,) = machine.home.glob("goldtower/player/bots/*.json")
    assert file.stat().st_mode & 0o077 == 0
    return json.loads(file.read_text())


async def send_challenge(client, name, **options):
    room = await client.create_room(2, invite=[name], **options)
    async for each in client.watch_room(room.code):
        room = each
    return room


async def test_new_bot_registers_plays_the_ladder_and_stops_at_match_limit(machine):
    name = generate_name("Mine")
    with run_bot(machine, "mine:choose", "--name", name, "--matches", 1) as bot:
        await bot.wait_for_exit()
    assert len(re.findall(r"(?m)^\w+  \w+ against \[\w+ bot\], rating \d+", bot.output)) == 1
    board = machine.run("leaderboard", "--bots")
    assert f"{name} (bot): " in board
    assert "[Normal bot] 1500" in board
    async with Client(machine.address) as client:
        await client.sign_in_as_bot(read_credentials(machine)["token"])
        assert await client.my_matches() == []
        assert name not in str(await client.leaderboard(100))


async def test_faulty_bot_function_falls_back_to_a_safe_move_and_logs(machine, rival):
    name = generate_name("Faulty")
    flags = ["--name", name, "--no-queue", "--matches", 1, "--time-limit", 2]
    with run_bot(machine, "mine:faulty", *flags) as bot:
        await bot.wait_for_output("is online")
        await rival.create_room(2, invite=[name], turn_days=1)
        await bot.wait_for_output("Declined a match over days")
        room = await send_challenge(rival, name)
        playing = asyncio.create_task(play_to_end(rival, room.match_id))
        calls = machine.home / "calls"
        await wait_until(lambda: calls.exists() and len(calls.read_text()) > 4)
        playing.cancel()
        await rival.resign(room.match_id)
        await bot.wait_for_exit()
    for output in (
        "mine:faulty raised ZeroDivisionError: division by zero (mine.py, line 12). Played",
        "returned 'fire @1', which is not legal",
        "returned 'resign p0', which is not one of view.legal",
        "ended its process",
        "was too slow: it had 2 s",
        f"1st against {rival.session.player.name}, with ",
    ):
        assert output in bot.output


async def test_eight_matches_resume_after_bot_kill_and_server_restart(
    isolated_deployment, connect, tmp_path
):
    game = await isolated_deployment.start_game(streams_per_player=12)
    machine, name = Machine(tmp_path, game.address), generate_name("Eight")
    *people, ninth = [
        await create_token_client(isolated_deployment, connect, game.address) for _ in range(9)
    ]
    arguments = ["mine:choose", "--name", name, "--no-queue"]
    with run_bot(machine, *arguments) as bot:
        await bot.wait_for_output("is online")
        rooms = await asyncio.gather(
            *(send_challenge(each, name, rules=SHORT_RULES) for each in people)
        )
        waiting = asyncio.create_task(send_challenge(ninth, name, rules=SHORT_RULES))
        children = psutil.Process(bot.process.pid).children()
    await wait_until(lambda: not any(map(is_alive, children)))
    as_bot = await connect(game.address)
    await as_bot.sign_in_as_bot(read_credentials(machine)["token"])
    assert {each.match_id for each in await as_bot.my_matches()} == {r.match_id for r in rooms}

    with run_bot(machine, *arguments, "--matches", 9) as bot:
        await wait_until(lambda: bot.output.count("Playing.") == 8)
        game.child.kill()
        await bot.wait_for_output("Reconnecting")
        await game.restart()
        assert not waiting.done()
        played = await asyncio.gather(
            *map(play_to_end, people, (room.match_id for room in rooms), strict=False)
        )
        played.append(await play_to_end(ninth, (await waiting).match_id))
        await bot.wait_for_exit()
    assert "Finished 9 matches." in bot.output
    assert "No:" not in bot.output
    assert CAUSE_TIME_OUT not in {
        step.cause for updates in played for step in extract_steps(updates)
    }


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_converted_account_plays_day_matches_until_token_is_revoked(
    shared_deployment, machine, connect, rival
):
    owner = await create_account_client(connect, shared_deployment)
    name = owner.session.player.name
    machine.save_session(owner.session)
    assert "already has that name" in machine.run("bot", "run", "easy", "--name", name, status=1)
    output = machine.run("account", "become-bot", input_text=f"yes\n{PASSWORD}\n")
    assert (first := read_credentials(machine)["token"]) in output

    with run_bot(machine, "mine:choose", "--name", name, "--no-queue") as bot:
        room = await send_challenge(rival, name, rules=SHORT_RULES, turn_days=1)
        assert (await play_to_end(rival, room.match_id))[-1].view.game.result.places
        await owner.sign_in(name, PASSWORD)
        await owner.new_bot_token(PASSWORD)
        await bot.wait_for_exit(status=1)
    assert "the account was given a new bot token" in bot.output
    assert "no longer works" in machine.run("bot", "run", "easy", "--name", name, status=1)
    assert read_credentials(machine)["token"] == first

    output = machine.run("account", "bot-token", input_text=PASSWORD)
    assert f"{name} (bot)" in output
    with run_bot(machine, "mine:choose", "--token", read_credentials(machine)["token"]) as bot:
        await bot.wait_for_output("is online")
        bot.process.terminate()
        await bot.wait_for_exit()


def test_unloadable_function_is_rejected_before_account_creation(machine):
    output = machine.run("bot", "run", "mine:absent", "--name", generate_name("Absent"), status=2)
    assert "cannot load mine:absent" in output
    assert not list(machine.home.glob("goldtower/player/bots/*"))


async def test_bot_accepts_a_rematch(machine, rival):
    name = generate_name("Again")
    with run_bot(machine, "mine:choose", "--name", name, "--no-queue", "--matches", 2) as bot:
        await bot.wait_for_output("is online")
        room = await send_challenge(rival, name, rules=SHORT_RULES)
        await play_to_end(rival, room.match_id)
        await wait_for_item(rival.watch_room(room.code), lambda each: not each.match_id)
        await rival.rematch(room.code)
        again = await wait_for_item(rival.watch_room(room.code), lambda each: each.match_id)
        await play_to_end(rival, again.match_id)
        await bot.wait_for_exit()
    assert "Finished 2 matches." in bot.output
