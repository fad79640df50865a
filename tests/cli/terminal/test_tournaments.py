"""The terminal client in tournaments: organising, joining, following and playing."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.bot_runs import SHORT_RULES, run_bot
from tests.support.commands import wait_for_exit_status
from tests.support.japanese import LOCALE, find_english_words
from tests.support.machine import PROMPT, Machine, answer_prompts, generate_name
from tests.support.players import create_token_client
from tests.support.waiting import wait_for_item, wait_until


@pytest.fixture
async def short_break_game(isolated_deployment):
    """A game service with a one-second break between rounds."""
    return await isolated_deployment.start_game(round_break_seconds=1)


async def test_organiser_runs_a_tournament_from_the_shell(
    machine, local_player, rival, monkeypatch
):
    monkeypatch.setenv("TZ", "JST-9")
    day = f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%d}"
    flags = "--seats", "2", "--rounds", "2", "--starts", f"{day} ２０:00"
    output = machine.run("tournament", "create", "[red]Cup", *flags)
    tournament_id = re.search(r"tournament join (\w+)", output)[1]
    assert re.search(
        f"(?s)\\[red\\]Cup.*2 rounds at tables of 2.*starts at {day} 20:00 JST", output
    )
    assert (
        f"{(await local_player.tournament(tournament_id)).starts_at.ToDatetime(UTC):%F %R}"
        == f"{day} 11:00"
    )

    monkeypatch.setenv("TZ", "EST5")
    output = machine.run("tournament", "join", tournament_id.upper(), "--name", "=1+1")
    assert f"starts at {day} 06:00 EST" in output
    await rival.join_tournament(tournament_id)
    await local_player.join_tournament(tournament_id)
    assert re.search(
        f"(?s){tournament_id}.*3 entrants.*You are entered", machine.run("tournament", "list")
    )
    assert "is removed" in machine.run(
        "tournament", "remove", tournament_id, rival.session.player.name
    )
    assert "=1+1 (guest)" in machine.run("tournament", "start", tournament_id)
    assert "goes on" in machine.run("tournament", "withdraw", tournament_id, "--name", "=1+1")
    assert "still count" in machine.run("tournament", "cancel", tournament_id, input_text="yes\n")
    await local_player.resign((await local_player.tournament(tournament_id)).match_id)
    await wait_for_item(local_player.watch_tournament(tournament_id), lambda each: each.finished)

    output = machine.run("tournament", "show", tournament_id)
    assert re.search(r"1  =1\+1 \(guest\) +1.00 .*\n> +2  Player \w+ +0.00", output)
    machine.run("tournament", "export", tournament_id, str(file := machine.home / "results.csv"))
    assert file.read_bytes() == (await local_player.export_tournament(tournament_id)).encode()
    assert "'=1+1" in next(row for row in csv.reader(file.open()) if row[0] == "1")[1]


async def test_follow_enters_each_round_match(
    isolated_deployment, short_break_game, connect, tmp_path
):
    machine, host = (
        Machine(tmp_path, short_break_game.address),
        await create_token_client(isolated_deployment, connect, short_break_game.address),
    )
    tournament_id = (await host.create_tournament("Cup", 2, 2)).id
    await host.join_tournament(tournament_id)
    with machine.open_terminal("tournament", "follow", tournament_id, "--pace", 0) as terminal:
        answer_prompts(terminal, ("(?s)waits for its organiser.*looking on.*tournament> ", "join"))
        answer_prompts(terminal, ("(?s)led to your table.*tournament> ", "start"))
        terminal.expect("No: .*organiser")
        await host.start_tournament(tournament_id)
        for number in (1, 2):
            terminal.expect(f"(?s)Round {number}: your table is ready.*You sit down")
            await host.resign((await host.tournament(tournament_id)).match_id)
            terminal.expect("You win!")
        terminal.expect(r"(?s)It is finished.*Your place: 1 of 2. Points: 2.00")
        assert wait_for_exit_status(terminal) == 0
    await wait_until(lambda: "Cup has ended. Your place: 1" in machine.run("matches"))
    assert "tournament" in machine.run("history")


@pytest.mark.parametrize(
    ("flag", "expected"), [("--queue", "Waiting for players"), ("--seats=2", PROMPT)]
)
async def test_busy_entrant_is_moved_to_the_tournament_match(
    machine, local_player, rival, flag, expected
):
    tournament_id = (await local_player.create_tournament("Cup", 2, 1)).id
    for each in (local_player, rival):
        await each.join_tournament(tournament_id)
    with machine.open_terminal("play", flag) as terminal:
        terminal.expect(expected)
        await local_player.start_tournament(tournament_id)
        terminal.expect(f"sit down with {rival.session.player.name}")
        await rival.resign((await rival.tournament(tournament_id)).match_id)
        terminal.expect("Your place: 1 of 2")
        assert wait_for_exit_status(terminal) == 0


async def test_countdown_and_bot_tournament_output_is_japanese(
    machine, local_player, connect, monkeypatch
):
    monkeypatch.setenv("LC_ALL", LOCALE)
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("TZ", "JST-9")
    soon = datetime.now(UTC) + timedelta(minutes=50)
    options = {"rules": SHORT_RULES, "bots_admitted": True, "starts_at": soon}
    tournament_id = (await local_player.create_tournament("塔の杯", 2, 1, **options)).id
    guest, name = await connect(machine.address), generate_name("北")
    await guest.join_tournament(tournament_id)
    with (
        run_bot(machine, "easy", "--name", name, "--tournament", tournament_id) as bot,
        machine.open_terminal("tournament", "follow", tournament_id) as terminal,
    ):
        terminal.expect(r"(?s)JST に始まります（あと\d+分）.*")
        output = terminal.before + terminal.after
        await bot.wait_for_output("参加登録しました")
        match_id = (await local_player.start_tournament(tournament_id)).rounds[0].tables[0].match_id
        await wait_until(guest.live_match)
        await bot.wait_for_output("対戦中です")
        await guest.resign(match_id)
        await bot.wait_for_exit()
        assert wait_for_exit_status(terminal) == 0
        output += terminal.before + bot.output + machine.run("tournament", "show", tournament_id)
    assert f"{name}（ボット）" in terminal.before
    assert "2人中1位" in bot.output
    assert find_english_words(output) <= {"Player", "JST"}
