"""The terminal client's lobby, rooms, invitations, and offers during a bot match."""

import asyncio
import re
from contextlib import aclosing

from tests.support.commands import wait_for_exit_status
from tests.support.correspondence import read_open_notices
from tests.support.japanese import LOCALE, find_english_words
from tests.support.machine import PROMPT, Machine, answer_prompts
from tests.support.players import create_token_client
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


def get_player_name(client):
    return client.session.player.name


def read_room_code(terminal):
    terminal.expect(r"goldtower play --room (\w{6}) ")
    return terminal.match[1]


async def test_lobby_updates_live_and_a_key_joins_a_room(machine, rival, local_player):
    with machine.open_terminal("rooms") as terminal:
        terminal.expect(r"(?s)\d+ online.*a  Casual, 2 seats +\d+ waiting.*f  Ranked, 4 seats")
        room = await rival.create_room(2, listed=True, rated=True, turn_seconds=900)
        host = rf"{get_player_name(rival)} · 1500\? \(host\)"
        terminal.expect(rf"(?s)(\d+)  {room.code}  1 of 2 seats: {host}.*900 s a decision.*rated")
        key = terminal.match[1]
        assert f"{room.code}  1 of 2 seats" in machine.run("rooms")
        terminal.sendline(key)
        terminal.expect(f"(?s)You sit down with {get_player_name(rival)}.*This match is rated")
        await rival.resign(await rival.live_match())
        answer_prompts(terminal, (r"(?s)Your rating: .*Rematch\?", "n"))
        assert wait_for_exit_status(terminal) == 0
    assert "rated room" in machine.run("history")
    profile = machine.run("profile", get_player_name(rival))
    assert re.search("(?s)1 won, 0 lost, 0 drawn.*public matches.*goldtower challenge", profile)

    with machine.open_terminal("challenge") as terminal:
        answer_prompts(terminal, (f"(?s)1  {get_player_name(rival)}: .*Challenge whom", "１"))
        terminal.expect(f"Invited: {get_player_name(rival)}")


async def test_table_is_offered_during_a_bot_match(machine, rival, local_player):
    with machine.open_terminal("play", "--listed") as terminal:
        code = read_room_code(terminal)
        answer_prompts(terminal, ("(?s)Nobody else is waiting.*room> ", "bot"))
        terminal.expect(rf"(?s)You sit down with \[Normal bot].*{PROMPT}")
        bot_match = await local_player.live_match()
        await rival.join_room(code)
        question = r"Sit down\? You have \d+ s to answer. \[y/n] "
        answer_prompts(terminal, (f"(?s)\a.*{question}", "1"), (question, "Y"))
        terminal.expect(f"You sit down with {get_player_name(rival)}")
        assert "called off" not in terminal.before
        assert await local_player.live_match() == await rival.live_match() != bot_match
    assert "called off" not in machine.run("matches")


async def test_declining_an_offer_leaves_only_that_queue(isolated_deployment, tmp_path, connect):
    game, _ = await asyncio.gather(
        isolated_deployment.start_game(), isolated_deployment.start_matchmaker()
    )
    machine = Machine(tmp_path, game.address)
    local_player, rival = [
        await create_token_client(isolated_deployment, connect, game.address) for _ in range(2)
    ]
    machine.save_session(local_player.session)
    with machine.open_terminal("play", "--ranked") as terminal:
        terminal.expect("Nobody else is waiting")
        room = await rival.create_room(listed=True)
        terminal.expect("Others are waiting elsewhere: an open room")
        await rival.leave_room(room.code)
        terminal.sendline("days")
        answer_prompts(
            terminal,
            ("You have a seat in room", "rooms"),
            ("Queues", "Ａ b"),
            ("Waiting for players: 1 of 3", "bot"),
        )
        terminal.expect("You sit down")
        bot_match = await local_player.live_match()
        casual = asyncio.create_task(rival.find_match(ask_first=True))
        await asyncio.to_thread(answer_prompts, terminal, ("(?s)Casual, 2 seats.*Sit down", "n"))
        terminal.expect("(?s)you have declined.*You rejoin")
        assert await local_player.live_match() == bot_match

        casual.cancel()
        ranked = asyncio.create_task(rival.find_match(ranked=True))
        await asyncio.to_thread(answer_prompts, terminal, ("(?s)Ranked, 2 seats.*Sit down", "y"))
        terminal.expect("This match is ranked")
        assert await ranked == await local_player.live_match()


async def test_invitation_is_shown_until_declined_or_accepted(machine, local_player, rival):
    declined = await rival.create_room(2, invite=get_player_name(local_player))
    for _ in range(2):
        output = machine.run("matches")
        assert re.search(
            f"(?s)invites you.*--room {declined.code}.*decline {declined.code}", output
        )
    link = f"https://play.example/#/room/{declined.code.lower()}"
    assert "You have declined" in machine.run("decline", link)
    assert [each.name for each in (await rival.room()).declined] == [get_player_name(local_player)]
    await rival.leave_room(declined.code)
    assert "that room has closed" in machine.run("play", "--room", link, status=1)

    await local_player.start_bot_match()
    room = await rival.create_room(2, invite=get_player_name(local_player))
    with machine.open_terminal(
        "play", "--room", f"https://play.example/#/room/{room.code}"
    ) as terminal:
        terminal.expect(f"You sit down with {get_player_name(rival)}")
        assert "invites you" not in terminal.before


async def test_host_invites_withdraws_removes_and_lists(
    shared_deployment, machine, local_player, rival, connect
):
    guest, name = await connect(shared_deployment.address), get_player_name(rival)
    await guest.rename_guest("[red]Sam")
    with machine.open_terminal("play", "--invite", name.upper(), "--seats", 4) as terminal:
        code = read_room_code(terminal)
        terminal.expect(f"Invited: {name}")
        await rival.leave_room(code)
        answer_prompts(
            terminal,
            (f"Declined: {name}", "invite nobody at all"),
            ("No: ", f"invite {name}"),
            (f"Invited: {name}", "withdraw"),
            ("1 of 4 seats", "list"),
        )
        terminal.expect("The room is listed")
        assert not (await local_player.room()).invited
        await guest.join_room(code)
        answer_prompts(
            terminal,
            (r"\[red]Sam \(guest\)", "remove tom"),
            (r"1  \[red]Sam \(guest\)", "remove [RED]s"),
            ("1 of 4 seats", "unlist"),
        )
        terminal.expect("no longer listed")
        async with assert_rpc_error("PERMISSION_DENIED", "REMOVED_FROM_ROOM"):
            await guest.join_room(code)
        await local_player.leave_room(code)  # As on another device.
        terminal.expect("you have lost your seat|no room|has closed")
        assert wait_for_exit_status(terminal) == 1


async def test_guest_renames_in_a_room_and_is_not_dealt_in_after_ctrl_c(machine, rival):
    room = await rival.create_room(3)
    with machine.open_terminal("play", "--room", room.code) as terminal:
        answer_prompts(terminal, ("room> ", "ＮＡＭＥ　Big Sam"))
        terminal.expect_exact("You play as Big Sam (guest)")
        terminal.sendintr()
        terminal.expect("Your seat is kept for a day")
        assert wait_for_exit_status(terminal) == 0
    assert [each.name for each in (await rival.room()).members] == [
        get_player_name(rival),
        "Big Sam",
    ]
    assert machine.session().player.name == "Big Sam"
    starting = asyncio.create_task(rival.start_room(room.code))
    async with aclosing(rival.watch_room(room.code)) as changes:
        assert not (await wait_for_item(changes, lambda now: now.offer.id or now.match_id)).match_id
    starting.cancel()


async def test_absent_member_is_marked(shared_deployment, machine, rival):
    with machine.open_terminal("play", "--new-room") as terminal:
        await rival.join_room(code := read_room_code(terminal))
        shared_deployment.expire_lease(code, rival.session.player.id)
        terminal.expect_exact(f"{get_player_name(rival)} (absent)")


async def test_rematch_request_and_decline_are_shown_to_both_players(machine, local_player, rival):
    room = await rival.create_room(2)
    with machine.open_terminal("play", "--room", room.code) as terminal:
        terminal.expect("room> ")
        match_id = await rival.start_room(room.code)
        terminal.expect("You sit down")  # A match that ends sooner is never shown.
        await rival.resign(match_id)
        terminal.expect(r"Rematch\?")
        await rival.rematch(room.code)
        answer_prompts(
            terminal, (rf"(?s){get_player_name(rival)} asks for a rematch.*Rematch\?", "y")
        )
        terminal.expect("You sit down")
        await rival.resign(await rival.live_match())
        await rival.leave_room(room.code)
        terminal.expect(f"{get_player_name(rival)} has declined a rematch")
        await rival.join_room(room.code)
        terminal.sendline("quit")
        assert wait_for_exit_status(terminal) == 0
    after = await rival.room(room.code)
    assert ([*after.awaited], [each.name for each in after.declined]) == (
        [],
        [get_player_name(local_player)],
    )


async def test_rematch_does_not_await_a_player_who_resigned_and_exited(
    shared_deployment, machine, local_player, rival, connect
):
    room, third = await rival.create_room(3), await connect(shared_deployment.address)
    for client in (local_player, third):
        await client.join_room(room.code)
    match_id = await rival.start_room(room.code)
    with machine.open_terminal("play") as terminal:
        answer_prompts(terminal, ("You rejoin", "resign"), ("Give up", "y"))
        assert wait_for_exit_status(terminal) == 0
    await third.resign(match_id)
    awaited = (await rival.rematch(room.code)).awaited
    assert [each.id for each in awaited] == [third.session.player.id]


async def test_invitation_is_shown_while_waiting_in_another_room(machine, local_player, rival):
    with machine.open_terminal("play", "--new-room") as terminal:
        terminal.expect("room> ")
        await rival.create_room(2, invite=get_player_name(local_player))
        answer_prompts(terminal, (f"(?s){get_player_name(rival)} invites you.*room> ", "decline"))
        terminal.expect("You have declined")
        await rival.invite((await rival.room()).code, get_player_name(local_player))
        answer_prompts(terminal, ("(?s)invites you.*room> ", "accept"))
        terminal.expect(f"You sit down with {get_player_name(rival)}")


async def test_declined_invitation_is_shown_once(machine, local_player, rival):
    output = machine.run("challenge", get_player_name(rival), "--turn-days", "2")
    assert f"Invited: {get_player_name(rival)}" in output
    (invitation,) = await wait_until(lambda: read_open_notices(rival))
    await rival.leave_room(invitation.room_code)
    async with aclosing(local_player.watch_inbox()) as inbox:
        await wait_for_item(inbox)
    assert f"{get_player_name(rival)} has declined" in machine.run("matches")
    assert "declined" not in machine.run("matches")


async def test_room_output_is_japanese(machine, local_player, rival, monkeypatch):
    room = await rival.create_room(3, invite=get_player_name(local_player), turn_days=2)
    monkeypatch.setenv("LC_ALL", LOCALE)
    output = machine.run("matches") + machine.run("profile", get_player_name(rival))
    output += machine.run(
        "play", "--listed", "--rated", input_text="help\nrooms\nhelp\nback\nunlist\n"
    )
    for text in ("招待が届いています", "ルームは公開中です", "オンライン：", "ランク戦 4人"):
        assert text in output
    others = re.sub(r"(?m)^ *\d+  \w{6}  .*|\b[A-Z0-9]{6}\b", "", output.replace(room.code, ""))
    assert find_english_words(others) - {"Player"} == set()
