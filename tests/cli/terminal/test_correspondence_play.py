"""The terminal client in matches over days: rooms, the list, catching up, and notices."""

import re

from tests.support.commands import run_cli, wait_for_exit_status
from tests.support.correspondence import (
    ENDED,
    play_turn,
    read_open_notices,
    start_match_with_turn,
    wait_for_notice,
)
from tests.support.japanese import LOCALE, find_english_words
from tests.support.machine import PROMPT, answer_prompts, generate_name
from tests.support.players import PASSWORD, start_match_for
from tests.support.waiting import wait_until


def play_terminal_turn(terminal, end_pattern):
    while terminal.expect([end_pattern, PROMPT]):
        terminal.sendline("1")


async def test_guest_registers_to_create_a_day_room(machine, rival, connect):
    opening = "play", "--new-room", "--turn-days", "3", "--reserve-days", "7"
    assert "goldtower account register NAME" in machine.run(*opening, status=1)
    guest, name = machine.session().player, generate_name("North")
    with machine.open_terminal(*opening) as terminal:
        for typed in (rival.session.player.name, name):
            answer_prompts(
                terminal, ("Name for the account: ", typed), ("New password.*: ", PASSWORD)
            )
            answer_prompts(terminal, ("again: ", PASSWORD))
            assert PASSWORD not in terminal.before
        terminal.expect(rf"(?s)You are now {name}.*recovery code.*play --room (\w{{6}}) ")
        code = terminal.match[1]
        answer_prompts(
            terminal,
            ("(?s)3 days a turn, then a reserve of 7 days.*starts by itself.*room> ", "leave"),
            ("Give up your seat", ""),
            ("room> ", "quit"),
        )
        terminal.expect("(?s)quit.*Your seat is kept")
        assert wait_for_exit_status(terminal) == 0
    assert [member.id for member in (await rival.room(code)).members] == [guest.id]
    assert f"{code}  1 seat free  3 days a turn" in machine.run("matches")

    match_id = (await rival.join_room(code)).match_id
    assert re.search(f"(?s)has begun.*--match {match_id}", machine.run("matches"))
    assert "has begun" not in machine.run("matches")
    assert "Clock: 3 days a turn" in machine.run("play", "--room", code)


async def test_day_seat_is_joined_and_left_during_a_live_match(machine, local_player, rival):
    live, room = await local_player.start_bot_match(), await rival.create_room(3, turn_days=1)
    assert "Your seat is kept" in machine.run("play", "--room", room.code)
    assert len((await rival.room(room.code)).members) == 2
    assert "You have left" in machine.run("play", "--room", room.code, input_text="leave\ny\n")
    assert len((await rival.room(room.code)).members) == 1
    assert "1 of 2 seats" in machine.run("play", "--new-room", "--turn-days", "1")
    assert await local_player.live_match() == live


async def test_turns_are_listed_by_deadline_and_enter_opens_the_next(machine, local_player, rival):
    later, sooner = [
        await start_match_with_turn(local_player, rival, turn_days=days) for days in (5, 2)
    ]
    name = rival.session.player.name
    listing = machine.run("matches")
    assert re.search(rf"Your turn\n  {sooner}  1 d 23 h left +{name}\n  {later}  4 d", listing)
    plain = machine.run("play")
    assert re.search(r"(?s)your turn in 2 matches.*You sit down with \[Normal bot]", plain)

    with machine.open_terminal("play", "--match", sooner[:8].upper()) as terminal:
        terminal.expect("(?s)also in a live match.*Clock: 2 days a turn")
        play_terminal_turn(terminal, f"{name} is to move")
        answer_prompts(terminal, ("(?s)1 other match waits.*next match > ", ""))
        terminal.expect(r"(?s)Clock: 5 days a turn.*\(4 d 23 h\) > ")
        terminal.sendline("next")
        answer_prompts(terminal, (f"(?s)No other match waits.*{PROMPT}", "quit"))
        terminal.expect(f"(?s)The match goes on.*--match {later}")
        assert wait_for_exit_status(terminal) == 0
    turns = {each.match_id: each.your_turn for each in await local_player.my_matches()}
    assert (turns[sooner], turns[later]) == (False, True)


async def test_recap_shows_only_unseen_events_since_the_last_move(machine, local_player, rival):
    match_id, name = await start_match_with_turn(local_player, rival), rival.session.player.name
    await local_player.mark_seen(match_id, 1)
    for client in (local_player, rival) * 2:
        await play_turn(client, match_id)
    output = machine.run("play", "--match", f"https://play.example/#/match/{match_id}")
    assert "Since you last looked" in output
    assert (output.count(f"{name} rolled"), output.count("You rolled")) == (1, 0)
    again = machine.run("play", "--match", match_id)
    assert ("rolled" in again, "Since you" in again, "Your turn." in again) == (False, False, True)


async def test_missed_turn_shows_a_warning_without_a_come_back(
    shared_deployment, machine, local_player, rival
):
    match_id = await start_match_with_turn(local_player, rival)
    shared_deployment.expire_deadline(match_id)

    async def has_missed():
        return any(seat.missed_turn for seat in (await local_player.view(match_id)).seats)

    await wait_until(has_missed)
    await play_turn(rival, match_id)
    output = machine.run("play", "--match", match_id, input_text="roll\n")
    assert re.search("(?s)You ran out of time.*You missed your last turn.*> roll", output)
    assert "still here" not in output
    assert not await has_missed()


async def test_match_end_is_shown_once_and_result_survives_expiry(
    shared_deployment, machine, local_player, rival
):
    entered, left = [await start_match_with_turn(local_player, rival) for _ in range(2)]
    for match_id in (entered, left):
        machine.run("play", "--match", match_id)
        await rival.resign(match_id)
        await wait_for_notice(local_player, ENDED, match_id)
    output = machine.run("play", "--match", entered[:10], input_text="n\n")
    assert output.count("ended while you were gone") == 1
    assert re.search(f"(?s)were gone:\n[^\n]*{left}.*--hash.*Game over.*You win.*Rematch", output)
    assert "ended" not in machine.run("matches")
    assert await read_open_notices(local_player) == []

    for key in shared_deployment.redis.keys(f"*{left}*"):  # Simulate their expiry.
        shared_deployment.redis.delete(key)
    result = machine.run("play", "--match", left[:10])
    assert re.search(f"(?s)has ended.*1st  {local_player.session.player.name}", result)
    assert "no match of yours" in machine.run("play", "--match", "0" * 19, status=1)
    assert "no such match" in machine.run("play", "--match", "0" * 20, status=1)
    assert "neither a match's id" in machine.run("play", "--match", "soon", status=2)


async def test_aborted_match_is_reported_on_a_new_machine(
    shared_deployment, machine, local_player, rival
):
    match_id, _ = await start_match_for(shared_deployment, local_player, rival)
    assert (
        run_cli(machine.home, "admin", "abort", match_id, **shared_deployment.settings).returncode
        == 0
    )
    await wait_until(
        lambda: -1 not in shared_deployment.read_match_ttls(match_id)
    )  # Its notices are posted.
    assert f"were gone.\nYou were playing {rival.session.player.name}" in machine.run("matches")
    assert "called off" not in machine.run("matches")


async def test_follow_prints_notices_as_they_arrive(machine, local_player, rival):
    with machine.open_terminal("matches", "--follow") as terminal:
        terminal.expect("(?s)no match under way.*Ctrl-C stops")
        match_id = await start_match_with_turn(local_player, rival)
        terminal.expect(f"(?s)It is your turn against.*--match {match_id}")
        await rival.resign(match_id)
        terminal.expect(f"(?s)has ended.*1st  {local_player.session.player.name}.*goldtower verify")
        terminal.sendintr()
        assert wait_for_exit_status(terminal) == 0


async def test_day_match_output_is_japanese(machine, local_player, rival, monkeypatch):
    match_id = await start_match_with_turn(local_player, rival)
    await play_turn(local_player, waiting := await start_match_with_turn(local_player, rival))
    monkeypatch.setenv("LC_ALL", LOCALE)
    output = machine.run("play", "--new-room", "--turn-days", "2", "--reserve-days", "1")
    output += machine.run("matches") + machine.run(
        "play", "--match", waiting, input_text="\nhelp\n"
    )
    for text in ("1手番2日", "残り13日 23時間", "次の対戦へ", f"--match {match_id}"):
        assert text in output
    (code,) = (each.room_code for each in await local_player.my_matches() if not each.match_id)
    assert find_english_words(output.replace(code, "")) - {"Player", "claim"} == set()
