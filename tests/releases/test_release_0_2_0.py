"""Data stored by release 0.2.0 (commit 0327351) loads without loss, and play resumes."""

import asyncio
import hashlib
import json
import os
from contextlib import aclosing
from urllib.parse import urlsplit

import pytest
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.json_format import MessageToDict, ParseDict

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1 import tournaments_pb2
from goldtower_cli.stack.conda_forge import fetch_package
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from goldtower_game.sql.name_keys import compute_name_key, compute_skeletons
from tests.releases.stored_site import FIXTURES, StoredSite
from tests.support import correspondence, raw, tournaments
from tests.support.commands import run_cli
from tests.support.notifying import PUSH_KEY, run_notice_receivers, start_notifier
from tests.support.players import PASSWORD, order_by_seat, play_moves
from tests.support.postgres import find_postgres_bin_directory, migrate_database
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

VARYING_FIELDS = {"timeLeft", "createdAt", "startsAt"}  # `StoredSite.load` moves the last two.
# Its replies depend on what `add_unarchived_match` stored after the replies were recorded.
LEADERBOARD_REQUEST = "goldtower.v1.GetLeaderboardRequest"
ENTRANTS = [f"entrant {index}" for index in range(4)]

pytestmark = pytest.mark.usefixtures("postgres")
on_sqlite_only = pytest.mark.parametrize("empty_site", ["sqlite"], indirect=True)


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_site(request, isolated_deployment, postgres, connect):
    if request.param == "postgresql":
        isolated_deployment.database_url = postgres.create_database()
    return StoredSite(isolated_deployment, request.param, connect)


@pytest.fixture
async def stored_site(empty_site):
    empty_site.load()
    await start_game(empty_site)
    return empty_site


async def start_game(site, **settings):
    migrate_database(site.deployment.database_url)
    mail = {"smtp_url": "smtp://127.0.0.1:1", "public_url": "https://tower.example"}
    push = {"push_key": PUSH_KEY, "push_hosts": urlsplit(site.manifest["push"]["endpoint"]).netloc}
    game = await site.deployment.start_game_in_process(**mail | push | settings)
    site.address = game.address


def keep_recorded_fields(actual, recorded):
    """Return `actual` without the fields that `recorded` lacks, which later releases may add."""
    if isinstance(actual, dict) and isinstance(recorded, dict):
        return {
            name: value if name in VARYING_FIELDS else keep_recorded_fields(actual.get(name), value)
            for name, value in recorded.items()
        }
    if isinstance(actual, list) and isinstance(recorded, list) and len(actual) == len(recorded):
        return [*map(keep_recorded_fields, actual, recorded, strict=True)]
    return actual


async def replay_call(client, call):
    descriptor = descriptor_pool.Default().FindMessageTypeByName(call["type"])
    request = ParseDict(call["request"], message_factory.GetMessageClass(descriptor)())
    if not descriptor.name.startswith("Watch"):
        return [MessageToDict(await raw.call_rpc(client, request))]
    async with aclosing(raw.open_stream(client, request)) as replies:
        return [MessageToDict(await anext(replies)) for _ in call["replies"]]


async def resume_match_and_verify(match_id, clients):
    """Play past a snapshot, resign, and check the whole record against the seed."""
    seated = await order_by_seat(match_id, clients)
    seed_hash = (await seated[0].view(match_id)).seed_hash
    await play_moves(match_id, seated, 17)
    await seated[1].resign(match_id)
    assert (await seated[0].summary(match_id)).seats[0].place == 1
    verify_record(Record.parse(await seated[0].record(match_id)), seed_hash)


async def test_read_only_calls_get_the_recorded_replies(stored_site):
    calls = stored_site.read_json_lines("calls.jsonl")
    clients = {
        label: await stored_site.resume_session(label) for label in {c["player"] for c in calls}
    }
    for call in calls:
        expected, actual = call["replies"], await replay_call(clients[call["player"]], call)
        if call["type"].endswith("WatchInboxRequest"):  # A notice's id is its time.
            expected = json.loads(stored_site.shift_times(json.dumps(expected)))
        elif call["type"] == LEADERBOARD_REQUEST:
            names = [entry["profile"]["player"]["name"] for entry in expected[0]["entries"]]
            actual[0]["entries"] = [
                entry | {"position": names.index(name) + 1}
                for entry in actual[0]["entries"]
                if (name := entry["profile"]["player"]["name"]) in names
            ]
        assert keep_recorded_fields(actual, expected) == expected, call["type"]


async def test_stored_matches_resume(stored_site):
    ids = stored_site.ids
    for label, names in (
        ("live match", ("north", "south")),
        ("format 1 match", ("format 1 east", "format 1 west")),
    ):
        clients = await stored_site.resume_sessions(*names)
        name, decision_id, move, seq = stored_site.manifest[label]
        answered = pb.View(match_id=ids[label], decision={"id": decision_id})
        assert await clients[names.index(name)].play(answered, move) == seq
        await resume_match_and_verify(ids[label], clients)
    await resume_match_and_verify(
        ids["day match"], await stored_site.resume_sessions("mailed", "north")
    )

    winner = await stored_site.resume_session("unarchived winner")
    assert (await winner.summary(ids["unarchived match"])).rated
    assert (await winner.profile()).rating.matches == 1
    north = await stored_site.resume_session("north")
    assert (await north.review(ids["review in Redis"])).points  # No worker could have made it now.

    await stored_site.deployment.start_worker(stored_site.address, hard_workers=0, hint_workers=0)
    guest = await stored_site.resume_session("guest")
    async with aclosing(guest.decisions(ids["bot match"])) as decisions:
        view = await wait_for_item(decisions)
    assert await guest.play(view, view.game.legal_moves[0]) == view.seq + 1


@on_sqlite_only
async def test_claims_in_both_hashes_are_dealt(stored_site):
    for label in ("first claim", "second claim"):
        clients = await stored_site.resume_sessions(f"{label} 0", f"{label} 1")
        assert [await each.live_match() for each in clients] == [stored_site.ids[label]] * 2
        await play_moves(
            stored_site.ids[label], await order_by_seat(stored_site.ids[label], clients), 1
        )
    assert not stored_site.deployment.redis.keys("*:claims*")


@on_sqlite_only
async def test_offers_can_be_accepted(empty_site):
    empty_site.load(age_seconds=-3600)  # An offer lasts only 20 seconds.
    await start_game(empty_site)
    member, host = await empty_site.resume_sessions("offer member", "offer host")
    match_id = await member.answer_offer(empty_site.ids["room offer"])
    assert match_id == await host.live_match() is not None

    first_player, second_player = await empty_site.resume_sessions("queue offer 0", "queue offer 1")
    match_id = empty_site.ids["queue offer"]
    assert await first_player.answer_offer(match_id) is None
    assert await second_player.answer_offer(match_id) == match_id
    assert await first_player.live_match() == match_id


@on_sqlite_only
async def test_rooms_resume_from_every_state(stored_site):
    ids, resume = stored_site.ids, stored_site.resume_session
    removed, withdrawn, invited = await stored_site.resume_sessions(
        "removed", "withdrawn", "invited"
    )
    async with assert_rpc_error("PERMISSION_DENIED", "REMOVED_FROM_ROOM"):
        await removed.join_room(ids["open room"])
    async with assert_rpc_error("FAILED_PRECONDITION", "INVITATION_ENDED"):
        await withdrawn.join_room(ids["inviting room"])
    async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND", "has closed"):
        await removed.join_room(ids["closed room"])

    host = await resume("open host")
    view = await host.view(await host.start_room(ids["open room"]))
    assert {seat.name for seat in view.seats} == {"open host", "open friend", "Hard bot"}
    assert (view.game.rules.goal_money, view.clock.per_decision.seconds) == (6000, 45)

    assert ids["listed room"] in [room.code for room in await removed.open_rooms()]
    assert (await removed.view((await removed.join_room(ids["listed room"])).match_id)).rated
    assert len((await invited.join_room(ids["inviting room"])).members) == 2
    view = await invited.view((await invited.join_room(ids["day room"])).match_id)
    assert view.clock.turn_days == 3

    rematch_id = (await (await resume("rematch friend")).rematch(ids["rematch room"])).match_id
    assert await (await resume("rematch host")).live_match() == rematch_id
    players = await stored_site.resume_sessions("playing host", "playing friend")
    await resume_match_and_verify(ids["playing room's match"], players)
    await players[0].rematch(ids["playing room"])
    assert (await players[1].rematch(ids["playing room"])).match_id


async def test_tournaments_resume(stored_site):
    entrants = await stored_site.resume_sessions(*ENTRANTS)
    organiser, tournament_id = entrants[0], stored_site.ids["running tournament"]
    for label in ("running tournament", "finished tournament"):
        listed = await tournaments.assert_listed_as_read(organiser, stored_site.ids[label])
        assert listed.status
        assert listed.tie_break == tournaments_pb2.TIE_BREAK_RIVALS_POINTS
    tournament = await organiser.tournament(tournament_id)
    await tournaments.finish_table(tournament, tournament.rounds[0].tables[1], entrants)
    await tournaments.finish_round(tournament_id, entrants, 2)
    finished = await tournaments.wait_for_tournament(
        organiser, tournament_id, tournaments.is_finished
    )
    assert [each.points for each in finished.standings] == [2, 1, 1, 0]
    assert finished.tie_break == tournaments_pb2.TIE_BREAK_RIVALS_POINTS

    await organiser.start_tournament(tournament_id := stored_site.ids["open tournament"])
    started = await tournaments.wait_for_tournament(
        organiser, tournament_id, lambda each: each.round == 1
    )
    assert [each.player.name for each in started.standings if each.player.bot] == ["program"]
    assert len(started.rounds[0].tables) == 2
    assert started.tie_break == tournaments_pb2.TIE_BREAK_FEWEST_BYES


async def test_accounts_keep_their_state(stored_site, connect):
    client, manifest = await connect(stored_site.address), stored_site.manifest
    assert (await client.sign_in_as_bot(manifest["bot token"])).bot
    assert {each.match_id for each in await client.my_matches()} == {
        stored_site.ids[f"program's {ordinal} match"] for ordinal in ("first", "second")
    }
    assert (await client.sign_in("renamed", PASSWORD)).name == "new name"
    async with assert_rpc_error("PERMISSION_DENIED", "BANNED"):
        await client.sign_in("banned", PASSWORD)
    for label in ("banned", "deleted", "revoked"):
        async with assert_rpc_error("UNAUTHENTICATED", "NOT_SIGNED_IN"):
            await stored_site.resume_session(label)

    await client.recover_account("blocked", manifest["recovery code"], "another password")
    room = await (await stored_site.resume_session("blocker")).create_room()
    async with assert_rpc_error("NOT_FOUND", "ROOM_NOT_FOUND"):
        await client.join_room(room.code)

    settings, home = stored_site.deployment.settings, stored_site.deployment.directory
    for listing, expected in (("log", ["rename", "ban"]), ("reports", ["cheating"])):
        done = await asyncio.to_thread(run_cli, home, "admin", listing, "--json", **settings)
        assert [row.get("action") or row["reason"] for row in json.loads(done.stdout)] == expected


@on_sqlite_only
async def test_names_from_unicode_14_still_sign_in(stored_site, connect):
    client = await connect(stored_site.address)
    for name in stored_site.manifest["unicode names"]:
        expected = (await stored_site.resume_session(name)).session.player
        assert await client.sign_in(name, PASSWORD) == expected


def test_every_character_of_unicode_14_keeps_its_name_keys():
    fixture = json.loads((FIXTURES / "name_keys.json").read_text())
    names = (f"a{chr(code_point)}" for bounds in fixture["ranges"] for code_point in range(*bounds))
    keys = [[compute_name_key(name), *compute_skeletons(name)] for name in names]
    assert hashlib.sha256(json.dumps(keys).encode()).hexdigest() == fixture["sha256"]


async def test_outbox_is_delivered(empty_site):
    empty_site.load()
    deployment, subscription = empty_site.deployment, empty_site.manifest["push"]
    with run_notice_receivers(deployment, day_seconds=86400):
        browser = deployment.push.create_subscriber(subscription["key"], subscription["secret"])
        empty_site.execute_sql(f"UPDATE push_subscriptions SET endpoint = '{browser.endpoint}'")
        await start_game(empty_site, **deployment.notice_settings)
        await start_notifier(deployment)
        match_id = empty_site.ids["day match"]
        await deployment.mail.wait_for_link("mailed@example.org", f"#/match/{match_id}")
        await wait_until(lambda: "Your turn" in [each["title"] for each in browser.messages])
        link = await deployment.mail.wait_for_link("unconfirmed@example.org", "#/confirm/")
    client = await empty_site.resume_session("unconfirmed")
    await client.confirm_mail_address(link)
    assert (await client.delivery()).mail_confirmed


async def test_backup_restores_and_matches_resume(empty_site, monkeypatch):
    """No time is moved here, so this asserts only on what does not expire."""
    redis_programs = await fetch_package(
        "redis-server", ">=8,<9", print
    )  # It must read Redis 8.8's dump.
    monkeypatch.setenv(
        "PATH", f"{redis_programs}:{await find_postgres_bin_directory()}:{os.environ['PATH']}"
    )
    deployment, ids = empty_site.deployment, empty_site.ids
    arguments = deployment.directory, "restore", empty_site.directory / "backup.zip"
    done = await asyncio.to_thread(run_cli, *arguments, **deployment.settings)
    assert done.returncode == 0, done.stderr
    await start_game(empty_site)

    north, south, mailed, blocker, organiser, claimant = await empty_site.resume_sessions(
        "north", "south", "mailed", "blocker", "entrant 0", "second claim 0"
    )
    assert [each.name for each in await blocker.blocked()] == ["blocked", "pest"]
    assert (await north.review(ids["review in SQL"])).points
    assert (await organiser.tournament(ids["finished tournament"])).finished
    assert (await organiser.tournament(ids["running tournament"])).round == 1
    assert await claimant.live_match() == ids["second claim"]
    await resume_match_and_verify(ids["live match"], [north, south])
    assert (await north.profile()).rating.matches == 3
    await correspondence.play_turn(mailed, ids["day match"])
    await correspondence.wait_for_notice(north, correspondence.YOUR_TURN, ids["day match"])
