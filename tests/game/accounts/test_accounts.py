import asyncio
import json
import secrets

import pytest

from goldtower.v1.accounts_pb2 import (
    DeleteAccountRequest,
    RefreshSessionRequest,
    RegisterRequest,
    SeatKind,
    SignInRequest,
)
from goldtower.v1.matches_pb2 import WatchRequest
from goldtower_sdk import ServiceError
from tests.support import raw
from tests.support.commands import run_cli
from tests.support.keyboards import to_full_width
from tests.support.players import (
    PASSWORD,
    create_account_client,
    register_client,
    start_duel,
    start_match_for,
)
from tests.support.waiting import assert_rpc_error, wait_for_item


def generate_account_name():
    return f"塔の主 Ab{secrets.token_hex(4)}"


async def assert_session_revoked(connect, deployment, session, cause=None):
    client = await connect(deployment.games[1].address, session)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN") as caught:
        await client.live_match()
    assert cause in (None, caught.value.metadata.get("cause"))
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await raw.call_rpc(client, RefreshSessionRequest(refresh_token=session.refresh_token))


async def test_guest_registration_keeps_history(sql_deployment, connect):
    client, name = await connect(sql_deployment.address), generate_account_name()
    as_guest, match_id = client.session, await client.start_bot_match()
    await client.resign(match_id)
    await client.summary(match_id)
    assert not (await client.profile()).HasField("rating")

    account = await client.register(name, PASSWORD)
    assert (account.id, account.name, account.guest) == (as_guest.player.id, name, False)
    other_client = await connect(sql_deployment.games[1].address)
    assert (
        await other_client.sign_in(to_full_width(name.upper()), to_full_width(PASSWORD)) == account
    )
    assert [each.match_id for each in (await other_client.history()).matches] == [match_id]
    rating = (await other_client.profile()).rating
    assert (rating.value, rating.matches, rating.provisional) == (1500, 0, True)
    await assert_session_revoked(connect, sql_deployment, as_guest, "registered")


async def test_concurrent_registrations_of_one_name_have_one_winner(sql_deployment, connect):
    name = generate_account_name()
    clients = [await connect(game.address) for game in sql_deployment.games * 2]
    spellings = [name, name.upper(), name.lower(), to_full_width(name)]
    registrations = (
        each.register(spelling, PASSWORD) for each, spelling in zip(clients, spellings, strict=True)
    )
    outcomes = await asyncio.gather(*registrations, return_exceptions=True)
    assert [each.reason for each in outcomes if isinstance(each, ServiceError)] == [
        "NAME_TAKEN"
    ] * 3


async def test_registration_is_idempotent(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    request = RegisterRequest(request_id="once", name=generate_account_name(), password=PASSWORD)
    replies = [await raw.call_rpc(client, request) for _ in range(2)]
    assert {reply.session.player.id for reply in replies} == {client.session.player.id}


@pytest.mark.parametrize(
    ("name", "password"), [(" ", PASSWORD), ("Fine", "short"), ("Fine", "x" * 257)]
)
async def test_invalid_name_or_password_is_rejected(shared_deployment, connect, name, password):
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST"):
        await (await connect(shared_deployment.address)).register(name, password)


REVOCATIONS = {
    "signed_out": lambda client: client.sign_out_everywhere(),
    "password_changed": lambda client: client.change_password(PASSWORD, "battery staple"),
    "deleted": lambda client: client.delete_account(PASSWORD),
}


@pytest.mark.parametrize("cause", REVOCATIONS)
async def test_revocation_ends_tokens_and_streams_with_its_cause(sql_deployment, connect, cause):
    client, other = (
        await create_account_client(connect, sql_deployment),
        await connect(sql_deployment.address),
    )
    await other.sign_in(client.session.player.name, PASSWORD)
    sessions = client.session, other.session
    rival = await connect(sql_deployment.address)
    match_id, _ = await start_match_for(sql_deployment, other, rival)
    stream = other.watch(match_id)
    await anext(stream)

    await REVOCATIONS[cause](client)
    for session in sessions:
        await assert_session_revoked(connect, sql_deployment, session, cause)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await wait_for_item(stream, lambda update: False)


async def test_revocation_ends_an_idle_stream(shared_deployment, connect):
    match_id, (client, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    stream = raw.open_stream(client, WatchRequest(match_id=match_id))
    await anext(stream)
    await client.sign_out_everywhere()
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await wait_for_item(stream, lambda update: False)


async def test_old_password_is_rejected_and_deleted_name_is_reusable(sql_deployment, connect):
    client = await create_account_client(connect, sql_deployment)
    old = client.session.player
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await client.change_password("not the password", "battery staple")
    await client.change_password(PASSWORD, "battery staple")
    assert await client.live_match() is None
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await client.sign_in(old.name, PASSWORD)

    await client.delete_account("battery staple")
    assert (await client.register(old.name, PASSWORD)).id != old.id


async def test_refresh_restores_a_revocation_lost_by_redis(shared_deployment, connect):
    client = await create_account_client(connect, shared_deployment)
    session = client.session
    await client.sign_out_everywhere()
    shared_deployment.delete_revocation(session.player.id)
    old = await connect(shared_deployment.address, session)
    async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
        await raw.call_rpc(old, RefreshSessionRequest(refresh_token=session.refresh_token))
    await assert_session_revoked(connect, shared_deployment, session)


async def test_wrong_passwords_are_rate_limited_across_replicas(shared_deployment, connect):
    name = (await create_account_client(connect, shared_deployment)).session.player.name
    clients = [await connect(game.address) for game in shared_deployment.games]
    for _ in range(11):
        await clients[0].sign_in(name, PASSWORD)
    # With no deadline: the SDK would repeat a guess that a busy machine is slow to answer.
    requests = (SignInRequest(name=name.upper(), password=f"guess {n}") for n in range(14))
    guesses = map(raw.call_rpc, clients * 7, requests, strict=False)
    reasons = [each.reason for each in await asyncio.gather(*guesses, return_exceptions=True)]
    assert (reasons.count("WRONG_PASSWORD"), reasons.count("TOO_MANY_ATTEMPTS")) == (10, 4)
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "TOO_MANY_ATTEMPTS") as caught:
        await clients[0].sign_in(name, PASSWORD)
    assert 0 < int(caught.value.metadata["retry_after_seconds"]) <= 300


async def test_guesses_from_another_address_do_not_lock_out_the_owner(shared_deployment, connect):
    owner = await create_account_client(connect, shared_deployment)
    name, stranger = (
        owner.session.player.name,
        await connect(shared_deployment.address, forwarded_for="192.0.2.9"),
    )
    for _ in range(10):
        async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
            await stranger.sign_in(name, "a guess")
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "TOO_MANY_ATTEMPTS"):
        await stranger.sign_in(name, PASSWORD)
    assert (await owner.sign_in(name, PASSWORD)).name == name


@pytest.mark.parametrize("on_one_stream", [False, True])
async def test_play_continues_when_the_client_rotates_its_session(
    shared_deployment, connect, on_one_stream
):
    client = await connect(shared_deployment.address)
    match_id = await client.start_bot_match(["random"])
    changes = [
        register_client,
        REVOCATIONS["password_changed"],
        None,
        None,
        lambda c: c.resign(match_id),
    ]
    async with client.attend(match_id) as table:
        decisions = table.decisions() if on_one_stream else client.decisions(match_id)
        async for view in decisions:
            if change := changes.pop(0):
                await change(client)
            if changes:
                await (table if on_one_stream else client).play(view, view.game.legal_moves[0])
    assert changes == []


async def test_concurrent_registrations_of_confusable_names_have_one_winner(
    sql_deployment, connect
):
    suffix = secrets.token_hex(4)
    names = [f"{name} x{suffix}" for name in ("タワー", "タワ\u4e00", "\u5915ワー")]
    clients = [await connect(game.address) for game in sql_deployment.games * 2]
    registrations = (
        client.register(name, PASSWORD) for client, name in zip(clients, names, strict=False)
    )
    outcomes = await asyncio.gather(*registrations, return_exceptions=True)
    assert [each.reason for each in outcomes if isinstance(each, ServiceError)] == [
        "NAME_TAKEN"
    ] * 2


async def test_history_and_records_show_seat_kinds_after_registration(sql_deployment, connect):
    account, guest = (
        await create_account_client(connect, sql_deployment),
        await connect(sql_deployment.address),
    )
    await guest.sign_in_as_guest(account.session.player.name)
    code = (await account.create_room()).code
    await guest.join_room(code)
    await account.set_bots(code, ["random"])
    match_id = await account.start_room(code)
    for client in (account, guest):
        await client.resign(match_id)

    async def seats():
        summary = (await account.summary(match_id)).seats
        kinds = [SeatKind.Name(seat.kind).removeprefix("SEAT_KIND_").lower() for seat in summary]
        named = list(zip(kinds, (seat.name for seat in summary), strict=True))
        players = json.loads(await account.record(match_id))["players"]
        assert named == [(each["kind"], each["name"]) for each in players]
        return set(named)

    others = {("account", name := account.session.player.name), ("bot", "Random bot")}
    assert await seats() == {("guest", name), *others}
    live = (await account.view(match_id)).seats
    assert [seat.kind for seat in live] == [s.kind for s in (await account.summary(match_id)).seats]
    await register_client(guest)
    assert await seats() == {("account", guest.session.player.name), *others}


async def test_operator_bans_and_unbans_a_player(sql_deployment, connect, tmp_path):
    client = await create_account_client(connect, sql_deployment)
    session, name = client.session, client.session.player.name
    assert (
        "is banned"
        in run_cli(tmp_path, "admin", "ban", name.upper(), **sql_deployment.settings).stdout
    )
    await assert_session_revoked(connect, sql_deployment, session, "banned")
    async with assert_rpc_error("PERMISSION_DENIED", "BANNED"):
        await client.sign_in(name, PASSWORD)

    assert (
        run_cli(
            tmp_path, "admin", "ban", "--undo", session.player.id, **sql_deployment.settings
        ).returncode
        == 0
    )
    await client.sign_in(name, PASSWORD)
    assert await client.live_match() is None


async def test_operator_bans_a_guest_by_id_and_aborts_a_match(shared_deployment, connect, tmp_path):
    match_id, (_, p1) = await start_duel(shared_deployment, connect, shared_deployment.address)
    stream, guest = p1.watch(match_id), await connect(shared_deployment.address)
    await anext(stream)
    assert (
        run_cli(
            tmp_path, "admin", "ban", guest.session.player.id, **shared_deployment.settings
        ).returncode
        == 0
    )
    await assert_session_revoked(connect, shared_deployment, guest.session, "banned")

    assert (
        run_cli(tmp_path, "admin", "abort", match_id, **shared_deployment.settings).returncode == 0
    )
    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_ABORTED", "an operator"):
        await wait_for_item(stream, lambda update: False)
    finished = await p1.start_bot_match()
    await p1.resign(finished)
    assert (
        "already ended"
        in run_cli(tmp_path, "admin", "abort", finished, **shared_deployment.settings).stderr
    )


@pytest.mark.parametrize("ending", list(REVOCATIONS)[1:])
async def test_revocation_also_ends_a_concurrent_sign_in(shared_deployment, connect, ending):
    owner = await register_client(
        await connect(shared_deployment.address)
    )  # Its slow hash widens the race.
    name, intruders = (
        owner.session.player.name,
        [await connect(shared_deployment.address) for _ in range(2)],
    )

    async def sign_in_until_refused(intruder):
        async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
            while True:
                await intruder.sign_in(name, PASSWORD)

    for intruder in intruders:
        await intruder.sign_in(name, PASSWORD)
    await asyncio.gather(*map(sign_in_until_refused, intruders), REVOCATIONS[ending](owner))
    for intruder in intruders:
        await assert_session_revoked(connect, shared_deployment, intruder.session)


async def test_sign_in_limit_behind_a_proxy_ignores_forged_addresses(isolated_deployment, connect):
    client = await connect(
        (await isolated_deployment.start_game_in_process(trusted_proxies=1)).address
    )

    async def guess(number, forwarded_for):
        request = SignInRequest(name=f"nobody {number}", password="guess")
        with pytest.raises(ServiceError) as caught:
            await raw.call_rpc(client, request, ("x-forwarded-for", forwarded_for))
        return caught.value.reason

    reasons = [await guess(number, f"forged-{number}, one") for number in range(101)]
    assert reasons == ["WRONG_PASSWORD"] * 100 + ["TOO_MANY_ATTEMPTS"]
    assert await guess(0, "another") == "WRONG_PASSWORD"


@pytest.mark.parametrize("name", ["Deleted Player", "Hard bot 2"])
async def test_misleading_name_is_reserved(shared_deployment, connect, name):
    async with assert_rpc_error("ALREADY_EXISTS", "NAME_TAKEN", "reserved"):
        await (await connect(shared_deployment.address)).register(name, PASSWORD)


async def test_account_deletion_removes_the_name_from_records(shared_deployment, connect):
    leaver, rival = (
        await create_account_client(connect, shared_deployment),
        await connect(shared_deployment.address),
    )
    name, (match_id, _) = (
        leaver.session.player.name,
        await start_match_for(shared_deployment, leaver, rival),
    )
    await leaver.resign(match_id)
    await rival.summary(match_id)
    assert name in await rival.record(match_id)
    await leaver.delete_account(PASSWORD)
    assert name not in await rival.record(match_id)


async def test_ban_rejects_a_name_that_equals_another_player_id(
    shared_deployment, connect, tmp_path
):
    innocent, mimic = (
        await create_account_client(connect, shared_deployment),
        await connect(shared_deployment.address),
    )
    await mimic.register(innocent.session.player.id, PASSWORD)
    unclear = run_cli(
        tmp_path, "admin", "ban", innocent.session.player.id, **shared_deployment.settings
    )
    assert unclear.returncode == 1
    assert mimic.session.player.id in unclear.stderr
    assert await innocent.live_match() is None
    assert (
        run_cli(
            tmp_path,
            "admin",
            "ban",
            "--id",
            innocent.session.player.id,
            **shared_deployment.settings,
        ).returncode
        == 0
    )
    assert await mimic.live_match() is None


async def test_guest_deletes_itself_without_a_password(sql_deployment, connect):
    match_id, (guest, rival) = await start_duel(sql_deployment, connect, sql_deployment.address)
    session = guest.session
    await guest.delete_account()
    await assert_session_revoked(connect, sql_deployment, session, "deleted")
    await wait_for_item(rival.watch(match_id), lambda update: update.view.game.HasField("result"))
    assert (await rival.summary(match_id)).seats[0].kind == SeatKind.SEAT_KIND_DELETED
    assert session.player.name not in await rival.record(match_id)


async def test_account_is_not_deleted_without_its_password(shared_deployment, connect):
    client = await connect(shared_deployment.address)
    former_guest = await connect(shared_deployment.games[1].address, client.session)
    await register_client(client)
    async with assert_rpc_error("UNAUTHENTICATED", "WRONG_PASSWORD"):
        await client.delete_account()
    shared_deployment.delete_revocation(client.session.player.id)
    async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN"):
        await raw.call_rpc(former_guest, DeleteAccountRequest())
    assert await client.sign_in(client.session.player.name, PASSWORD)
