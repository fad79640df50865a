"""The terminal client in multiplayer use: accounts, queues, rooms, clocks and outages."""

import asyncio
import re

import pytest

from goldtower_backend.restoring import dump_match, restore_finished_match
from goldtower_cli.terminal.console.keyboard import QuitError
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.interim_bot_match import InterimBotMatch
from goldtower_cli.terminal.lobby.match_finder import MatchFinder
from goldtower_cli.terminal.lobby.room_entry import RoomEntry
from goldtower_cli.terminal.players.profiles import HISTORY_PAGE_SIZE
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_engine import Record
from goldtower_game.admin.moderation import abort_match
from tests.support.commands import wait_for_exit_status
from tests.support.machine import PROMPT, Machine, answer_prompts, generate_name
from tests.support.players import PASSWORD, play_move, start_duel, start_match_for
from tests.support.waiting import wait_until


async def test_account_lifecycle_never_falls_back_to_a_guest(machine, connect):
    name = generate_name("North")
    assert "needs an account" in machine.run("play", "--ranked", status=1)
    guest = await connect(machine.address, machine.session())
    played = []
    for _ in range(HISTORY_PAGE_SIZE + 1):
        played.append(await guest.start_bot_match())
        await guest.resign(played[-1])
        await guest.summary(played[-1])

    with machine.open_terminal("account", "register", name) as terminal:
        answer_prompts(terminal, ("New password.*: ", PASSWORD), ("again: ", PASSWORD))
        terminal.expect("You are signed in")
        assert PASSWORD not in terminal.before
        assert wait_for_exit_status(terminal) == 0
    with machine.open_terminal("history") as terminal:
        answer_prompts(terminal, (f"(?s){played[-1]}.*More", ""))
        terminal.expect(played[0])
    assert Record.parse(machine.run("record", played[0])).extras["match_id"] == played[0]

    machine.run("account", "password", input_text=f"{PASSWORD}\nbattery staple\n")
    elsewhere = await connect(machine.address)
    await elsewhere.sign_in(name, "battery staple")
    await elsewhere.sign_out_everywhere()
    assert "sign in again" in machine.run("play", status=1)
    machine.run("account", "sign-in", name.upper(), input_text="battery staple\r\n")
    assert "nothing is deleted" in machine.run("account", "delete", input_text="\n", status=1)
    machine.run("account", "delete", input_text="yes\nbattery staple\n")
    assert "not signed in" in machine.run("account", "sign-out", status=1)


async def test_ranked_match_is_rated_spectated_aborted_and_penalized(
    isolated_deployment, tmp_path, connect
):
    game, _ = await asyncio.gather(
        isolated_deployment.start_game(dodge_hold_seconds=3600),
        isolated_deployment.start_matchmaker(),
    )
    machine = Machine(tmp_path, game.address)
    machine.run("account", "register", "North", input_text=PASSWORD)
    south = await connect(game.address)
    await south.register("South", PASSWORD)
    with machine.open_terminal("play", "--ranked") as terminal:
        terminal.expect("Looking for a ranked table of 2")
        match_id = await south.find_match(ranked=True)
        terminal.expect("You sit down with South\\.")
        with machine.open_terminal("watch") as spectator:
            answer_prompts(spectator, (f"(?s)1  {match_id}.*Watch which", "1"))
            spectator.expect("TOWER")
            await south.resign(match_id)
            spectator.expect("(?s)South resigned.*Game over.*goldtower verify")
            assert wait_for_exit_status(spectator) == 0
        answer_prompts(
            terminal, (r"(?s)Your rating: 1500 \(\+0\), provisional.*Another match", "n")
        )
    assert "1  South: " in machine.run("leaderboard")
    assert re.search(r"South: \d+, resigned, rating 14\d\d \(-\d+\)", machine.run("history"))
    assert "after 1 rated match, provisional" in machine.run("profile", "south")

    # Two new accounts, whom the matchmaker pairs at once.
    machine.run("account", "register", "East", input_text=PASSWORD)
    west = await connect(game.address)
    await west.register("West", PASSWORD)
    with machine.open_terminal("play", "--ranked") as terminal:
        match_id = await west.find_match(ranked=True)
        while (await west.view(match_id)).game.legal_moves:
            await play_move(west, match_id)
        terminal.expect(PROMPT)
        isolated_deployment.expire_deadline(match_id)
        answer_prompts(
            terminal,
            ("(?s)The match is called off.*Another match", "y"),
            ("You missed a first decision, so your search begins in", "quit"),
        )
        terminal.expect("You have left the queue")
        assert wait_for_exit_status(terminal) == 0
    assert "North is signed out" in machine.run(
        "account", "sign-out", "--everywhere", "--name", "North"
    )


async def test_room_supports_host_changes_and_rematches(machine, connect):
    south = await connect(machine.address)
    await south.sign_in_as_guest("[red]South")
    opening = "--new-room", "--seats", 3, "--start-money", 900, "--reserve-seconds", 3000
    with machine.open_terminal("play", *opening) as terminal:
        terminal.expect(r"goldtower play --room (\w{6}) ")
        code = terminal.match[1]
        answer_prompts(
            terminal,
            ("(?s)starts with 900 mos.*reserve of 3000 s.*room> ", "start"),
            ("No: wait for a friend", "add random"),
            (r"2 of 3 seats: You \(host\), \[Random bot]", "remove"),
        )
        terminal.expect("1 of 3 seats")
        await south.join_room(code)
        terminal.expect_exact("You (host), [red]South (guest)")
        terminal.sendintr()
        assert wait_for_exit_status(terminal) == 0
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, ("(?s)back in the room.*room> ", "leave"))
        assert wait_for_exit_status(terminal) == 0
    assert (await south.room()).host_id == south.session.player.id

    room = await south.create_room(reserve_seconds=3000)
    with (
        machine.open_terminal("play", "--room", room.code.lower()) as terminal,
        machine.open_terminal("watch", room.code) as spectator,
    ):
        spectator.expect("Waiting for the match")
        answer_prompts(terminal, ("room> ", "start"))
        terminal.expect("No: only the room's host")
        await south.leave_room(room.code)
        terminal.expect("You are the host now")
        await south.join_room(room.code)
        terminal.expect_exact("[red]South (guest) is the host now")
        await south.start_room(room.code)
        terminal.expect("You sit down")
        spectator.expect("Reserve: ")
        await south.resign(await south.live_match())
        spectator.expect("Game over")
        assert wait_for_exit_status(spectator) == 0
        answer_prompts(terminal, (r"Rematch\?", "y"))
        terminal.expect_exact("Yet to ask for a rematch: [red]South (guest)")
        await south.rematch(room.code)
        terminal.expect("You sit down")


async def start_terminal_duel(deployment, machine, connect):
    """Start a match in which the guest of `machine` is to roll. Return its id and both clients."""
    local_player, rival = await connect(machine.address), await connect(machine.address)
    machine.save_session(local_player.session)
    match_id, _ = await start_match_for(deployment, local_player, rival)
    while (await rival.view(match_id)).game.legal_moves:
        await play_move(rival, match_id)
    return match_id, local_player, rival


async def force_timeout(deployment, client, match_id):
    before = (await client.view(match_id)).decision.id
    deployment.expire_deadline(match_id)

    async def has_new_decision():
        return (await client.view(match_id)).decision.id != before

    await wait_until(has_new_decision)


async def test_input_for_an_expired_prompt_is_discarded(shared_deployment, machine, connect):
    match_id, local_player, _ = await start_terminal_duel(shared_deployment, machine, connect)
    with machine.open_terminal("play") as terminal:
        terminal.expect(PROMPT)
        terminal.send("1")
        terminal.expect("1")
        await force_timeout(shared_deployment, local_player, match_id)
        terminal.expect(f"(?s)You ran out of time.*Which way round.*{PROMPT}")
        terminal.sendline("lands")  # Behind the half-typed "1", it would be no word at all.
        terminal.expect("toll|Nobody owns")
        terminal.expect(f"(?s)You came back.*Which way round.*{PROMPT}")


async def test_number_after_a_timeout_only_marks_the_player_present(
    shared_deployment, machine, connect
):
    match_id, local_player, _ = await start_terminal_duel(shared_deployment, machine, connect)
    with machine.open_terminal("play") as terminal:
        terminal.expect(PROMPT)
        await force_timeout(shared_deployment, local_player, match_id)
        answer_prompts(terminal, (f"(?s)still here.*Which way round.*{PROMPT}", "1"))
        terminal.expect(f"(?s)You came back.*Which way round.*{PROMPT}")
        assert (
            not (view := await local_player.view(match_id)).game.players[view.game.seat].direction
        )


async def test_unseen_match_end_is_shown_and_saved_once(shared_deployment, machine, connect):
    match_id, local_player, rival = await start_terminal_duel(shared_deployment, machine, connect)
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, (PROMPT, "quit"))
        assert wait_for_exit_status(terminal) == 0
    await local_player.resign(match_id)
    output = machine.run("play", "--ranked", status=1)
    assert "ended while you were gone" in output
    assert f"1st  {rival.session.player.name} (guest)" in output
    assert list(machine.home.glob(f"goldtower/player/records/{match_id}.json"))
    assert "while you were gone" not in machine.run("play", "--ranked", status=1)


@pytest.mark.parametrize("is_aborted", [False, True])
async def test_match_end_is_shown_once_when_its_notice_is_late(
    shared_deployment, machine, connect, is_aborted
):
    match_id, local_player, _ = await start_terminal_duel(shared_deployment, machine, connect)
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, (PROMPT, "quit"))
        assert wait_for_exit_status(terminal) == 0
    async with shared_deployment.create_store() as store:
        await (abort_match(store, match_id) if is_aborted else local_player.resign(match_id))
        await wait_until(lambda: -1 not in shared_deployment.read_match_ttls(match_id))
        shared_deployment.delete_inbox(local_player.session.player.id)
        assert "while you were gone" in machine.run("play", "--ranked", status=1)

        await restore_finished_match(store, store, match_id, await dump_match(store, match_id))
        await wait_until(lambda: -1 not in shared_deployment.read_match_ttls(match_id))
    assert "while you were gone" not in machine.run("play", "--ranked", status=1)


def test_second_search_by_the_same_player_suggests_the_name_flag(machine):
    queuing = "play", "--queue", "--seats", 4, "--name"
    with machine.open_terminal(*queuing, "North") as first:
        first.expect("Waiting for players")
        with machine.open_terminal(*queuing, "ＮＯＲＴＨ") as second:
            first.expect("give each its own --name")
            answer_prompts(second, ("Waiting for players", "quit"))
            second.expect("You have left the queue")
            assert (wait_for_exit_status(first), wait_for_exit_status(second)) == (1, 0)


async def test_quit_that_loses_the_race_enters_the_match(shared_deployment, connect):
    match_id, (client, _) = await start_duel(shared_deployment, connect, shared_deployment.address)

    class QuitsTooLate:
        async def read_line_until(self, event, has_prompt):
            raise QuitError

    entry = RoomEntry(client, Screen(), QuitsTooLate(), commands=None)
    lobby = MatchFinder(entry, InterimBotMatch(client, [], play=None))
    assert (
        await lobby.find_match(PlayOptions(shared_deployment.address, seats=4, queue=True))
        == match_id
    )


async def test_absences_and_outages_are_shown_and_quit_still_works(
    isolated_deployment, tmp_path, connect
):
    game = await isolated_deployment.start_game(away_turn_seconds=3600, away_limit_seconds=3600)
    machine = Machine(tmp_path, game.address)
    match_id, local_player, _ = await start_terminal_duel(isolated_deployment, machine, connect)
    with machine.open_terminal("play") as terminal:
        terminal.expect(PROMPT)
        while not all(seat.away for seat in (await local_player.view(match_id)).seats):
            await force_timeout(isolated_deployment, local_player, match_id)
        warnings = [r"\(guest\) is away, and will be resigned unless", "You are away, and will be"]
        warnings.pop(terminal.expect(warnings))
        answer_prompts(terminal, (warnings, "lands"))
        terminal.expect("You came back")

        game.child.kill()
        terminal.expect("Reconnecting")
        await game.restart()
        terminal.expect("Connected again")
        game.child.kill()
        answer_prompts(terminal, ("Reconnecting", "resign"), ("Give up", "y\nquit"))
        terminal.expect("Goodbye")
        assert wait_for_exit_status(terminal) == 0


@pytest.mark.parametrize("arguments", [["play"], ["account", "register", "North"]])
def test_unwritable_data_directory_is_reported(shared_deployment, tmp_path, arguments):
    (tmp_path / "file").touch()
    output = Machine(tmp_path / "file", shared_deployment.address).run(
        *arguments, input_text=PASSWORD, status=1
    )
    assert "Set XDG_DATA_HOME" in output
