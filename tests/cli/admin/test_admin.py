"""`goldtower admin`, against running services."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import grpc
import pytest
from typer.testing import CliRunner

from goldtower.v1.accounts_pb2 import RefreshSessionRequest
from goldtower.v1.accounts_pb2_grpc import AccountServiceStub
from goldtower_cli.main import app
from goldtower_sdk import ServiceError
from tests.support.commands import build_environment
from tests.support.machine import Machine, answer_prompts, generate_name
from tests.support.players import (
    PASSWORD,
    create_account_client,
    create_token_client,
    start_match_for,
)
from tests.support.waiting import wait_until


def run_admin(deployment, home, *arguments, status=0):
    """Run `goldtower admin` in this process for speed, on a thread with its own event loop."""
    options = {"env": build_environment(home, **deployment.settings), "catch_exceptions": False}
    with ThreadPoolExecutor() as pool:
        done = pool.submit(CliRunner().invoke, app, ["admin", *arguments], **options).result()
    assert done.exit_code == status, done.output
    return json.loads(done.stdout) if "--json" in arguments else done.output


@pytest.fixture
def admin(shared_deployment, tmp_path):
    return partial(run_admin, shared_deployment, tmp_path)


@pytest.fixture
def create_named_guest(shared_deployment, connect):
    async def create_named_guest(name):
        client = await connect(shared_deployment.address)
        await client.rename_guest(name)
        return client

    return create_named_guest


def get_player_id(client):
    return client.session.player.id


async def test_room_and_match_are_found_and_aborted_by_room_code(admin, create_named_guest):
    name = generate_name("[red]100%")
    host, friend = await create_named_guest(name), await create_named_guest("Sam (guest)")
    code = (await host.create_room(2)).code
    await friend.join_room(code)
    assert re.search(rf'{code} .*{re.escape(name)} \(guest\), "Sam', admin("rooms", name.upper()))
    assert "no match in progress" in admin("abort", code, status=1)

    match_id = await host.start_room(code)
    (match,) = admin("matches", code.lower(), "--json")
    assert (match["id"], match["players"][0]["name"]) == (match_id, name)
    (player,) = admin("players", name, "--json")
    assert (player["id"], player["places"]) == (get_player_id(host), [f"match {match_id}"])
    assert "There are more than 1" in admin("players", "--limit", "1")

    admin("abort", code.lower(), "--reason", "stuck\n\x1b[31m")
    assert await host.live_match() is None
    logged = admin("log", match_id).splitlines()
    assert re.search(rf"\d\d:\d\dZ +abort +{match_id} +- +stuck \ufffd\[31m$", logged[1])


async def test_guest_is_banned_by_name_only_if_unique(admin, create_named_guest):
    name = generate_name("Twin")
    twins = [await create_named_guest(name) for _ in range(2)]
    await twins[0].create_room()
    finished = await twins[1].start_bot_match()
    await twins[1].resign(finished)
    await twins[1].summary(finished)
    unclear = admin("ban", name, status=1)
    assert all(get_player_id(each) in unclear for each in twins)

    admin("rename", get_player_id(twins[1]), "Someone else")
    assert "is banned" in admin("ban", name.upper(), "--reason", "spam")
    await wait_until(partial(is_signed_out, twins[0]))
    assert await twins[1].live_match() is None
    (logged,) = admin("log", get_player_id(twins[0]), "--json")
    assert (logged["action"], logged["detail"], logged["reason"]) == ("ban", name, "spam")


async def is_signed_out(client):
    try:
        await client.live_match()
    except ServiceError as error:
        return error.reason == "NOT_SIGNED_IN"
    return False


async def test_rename_applies_everywhere_and_former_name_still_signs_in(
    sql_deployment, tmp_path, connect
):
    offender, rival = (
        await create_account_client(connect, sql_deployment),
        await create_token_client(sql_deployment, connect, sql_deployment.address),
    )
    former, name = offender.session.player.name, generate_name("Polite")
    finished, _ = await start_match_for(sql_deployment, offender, rival)
    await offender.resign(finished)
    await rival.summary(finished)
    live, _ = await start_match_for(sql_deployment, offender, rival)
    room = await offender.create_room(2, turn_days=1)
    admin = partial(run_admin, sql_deployment, tmp_path)
    assert "taken" in admin("rename", former, rival.session.player.name, status=1)
    admin("rename", former, name, "--reason", "rude")

    assert name in [seat.name for seat in (await rival.view(live)).seats]
    assert name in [seat.name for seat in (await rival.summary(finished)).seats]
    assert former not in json.dumps(json.loads(await rival.record(finished)), ensure_ascii=False)
    assert [each.name for each in (await rival.room(room.code)).members] == [name]
    async with grpc.aio.insecure_channel(sql_deployment.address) as channel:
        request = RefreshSessionRequest(refresh_token=offender.session.refresh_token)
        refreshed = await AccountServiceStub(channel).RefreshSession(request)
    assert refreshed.session.player.name == name
    assert (await (await connect(sql_deployment.address)).sign_in(former, PASSWORD)).name == name
    await offender.resign(live)
    assert name in [seat.name for seat in (await rival.summary(live)).seats]


async def test_renamed_guest_cannot_restore_the_name(
    admin, create_named_guest, shared_deployment, connect
):
    offender, other = (
        await create_named_guest(name := generate_name("Rude")),
        await connect(shared_deployment.address),
    )
    room = await offender.create_room()
    admin("rename", name)
    plain = f"Player {get_player_id(offender)[:6]}"
    assert [each["code"] for each in admin("rooms", plain, "--json")] == [room.code]
    assert admin("players", name, "--json") == []

    async def is_renamed():
        return (await other.room(room.code)).members[0].name == plain

    await wait_until(is_renamed)
    assert (await offender.rename_guest(name)).name == plain


async def test_reports_from_the_terminal_are_listed_and_closed(
    shared_deployment, admin, tmp_path, connect
):
    local_player, rival = [
        await create_token_client(shared_deployment, connect, shared_deployment.address)
        for _ in range(2)
    ]
    machine, name = Machine(tmp_path, shared_deployment.address), rival.session.player.name
    machine.save_session(local_player.session)
    match_id, _ = await start_match_for(shared_deployment, local_player, rival)
    with machine.open_terminal("play") as terminal:
        answer_prompts(
            terminal, ("You rejoin", "report"), ("report manners NAME", "report Manners")
        )
        terminal.expect("The operators have your report")
    machine.run("report", "name", name)
    machine.run("report", "cheating", match_id[:8])
    reports = admin("reports", get_player_id(local_player), "--json")
    assert [(each["reason"], each["player_name"], each["match_id"]) for each in reports] == [
        ("cheating", "", match_id),
        ("name", name, ""),
        ("manners", name, match_id),
    ]

    number = str(reports[1]["id"])
    admin("close-report", number, "--reason", f"{name} is fine")
    assert "no open report" in admin("close-report", number, status=1)
    assert len(admin("reports", get_player_id(local_player), "--json")) == 2
    assert len(admin("reports", get_player_id(local_player), "--all").splitlines()) == 1 + 3
    assert "close-report" in admin("log", name)


async def test_abort_and_ban_by_id_are_logged(shared_deployment, admin, connect):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match()
    for command, target in (("abort", match_id), ("ban", get_player_id(client))):
        admin(command, target)
        assert [each["action"] for each in admin("log", target, "--json")] == [command]
