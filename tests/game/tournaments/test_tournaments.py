"""The tournament lifecycle, from creation to archiving."""

import asyncio
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from goldtower.v1 import matches_pb2, notices_pb2
from goldtower.v1 import tournaments_pb2 as pb
from goldtower.v1.accounts_pb2 import SEAT_KIND_BOT_ACCOUNT, SEAT_KIND_DELETED
from goldtower_engine import HouseRules
from goldtower_sdk import Client, ServiceError
from tests.support.correspondence import BEGAN, read_open_notice_kinds, wait_for_notice
from tests.support.players import (
    PASSWORD,
    create_account_client,
    create_bot_client,
    create_token_client,
    play_to_end,
    start_match_for,
)
from tests.support.tournaments import (
    assert_listed_as_read,
    create_entered_tournament,
    find_standing,
    finish_round,
    finish_table,
    is_finished,
    wait_for_tournament,
)
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until

SHORT_RULES = HouseRules(start_money=2000, goal_money=2200)


async def test_ten_players_are_seated_4_3_3_and_each_round_counts_once(sql_deployment, connect):
    id_, clients = await create_entered_tournament(
        sql_deployment, connect, 10, seats=4, rounds=3, listed=True
    )
    organiser = clients[0]
    await organiser.start_tournament(id_)
    for number in (1, 2, 3):
        tables = (await finish_round(id_, clients, number)).rounds[-1].tables
        assert sorted(len(table.seats) for table in tables) == [3, 3, 4]
    final = await wait_for_tournament(organiser, id_, is_finished)
    assert sum(each.points for each in final.standings) == pytest.approx(3 * 10 / 2)
    assert (find_standing(final, organiser).points, find_standing(final, clients[-1]).points) == (
        3,
        0,
    )
    # Who else has those points depends on the first round's draw.
    for one, other in permutations(final.standings, 2):
        assert one.points <= other.points or one.place < other.place

    await wait_until(lambda: sql_deployment.is_archived(id_))
    exported = await organiser.export_tournament(id_)
    sql_deployment.expire_tournament(id_)
    assert await organiser.tournament(id_) == final
    async with Client(sql_deployment.address) as visitor:
        assert await visitor.export_tournament(id_) == exported
        assert id_ in [each.id for each in (await visitor.tournaments(finished=True)).tournaments]
        assert id_ not in [each.id for each in (await visitor.tournaments()).tournaments]


async def test_tournament_stream_announces_each_table(shared_deployment, connect):
    id_, clients = await create_entered_tournament(
        shared_deployment, connect, 3, seats=3, rules=SHORT_RULES
    )

    async def follow(client):
        played = []
        async for tournament in client.watch_tournament(id_):
            if tournament.match_id not in ("", *played):
                played.append(tournament.match_id)
                view = (await play_to_end(client, tournament.match_id))[-1].view
                assert (view.mode, view.tournament_id) == (matches_pb2.MODE_TOURNAMENT, id_)
        return len(played), tournament.finished

    following = asyncio.gather(*map(follow, clients))
    await clients[0].start_tournament(id_)
    assert await following == [(2, True)] * 3


async def test_all_rounds_are_played_when_repeat_pairings_are_unavoidable(
    shared_deployment, connect
):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 8, seats=4, rounds=4)
    await clients[0].start_tournament(id_)
    for number in range(1, 5):
        assert len((await finish_round(id_, clients, number)).rounds[-1].tables) == 2
    assert not (await wait_for_tournament(clients[0], id_, is_finished)).cancelled


async def test_scheduled_tournament_starts_and_notifies_entrants(shared_deployment, connect):
    start = datetime.now(UTC) + timedelta(hours=2)
    id_, (_, rival) = await create_entered_tournament(
        shared_deployment, connect, 2, rounds=1, starts_at=start
    )
    waiting = await rival.tournament(id_)
    assert waiting.starts_at.seconds == int(start.timestamp())
    assert 3600 < waiting.next_round_in.seconds <= 7200

    async with aclosing(rival.inbox()) as inbox:
        with shared_deployment.edit_tournament(id_) as stored:
            stored["starts_at"] -= 110 * 60_000
        soon = await wait_for_item(inbox)
        assert (soon.kind, soon.tournament_name) == (notices_pb2.NOTICE_KIND_TOURNAMENT_SOON, "Cup")
        with shared_deployment.edit_tournament(id_) as stored:
            stored["starts_at"] -= 10 * 60_000
        began = await wait_for_item(inbox, lambda each: each.kind == BEGAN)
        assert began.tournament_id == id_ == (await rival.my_matches())[0].tournament_id
        await rival.resign(began.match_id)
        ended = await wait_for_item(
            inbox, lambda each: each.kind == notices_pb2.NOTICE_KIND_TOURNAMENT_ENDED
        )
        assert (ended.tournament_id, ended.place) == (id_, 2)


async def test_early_start_closes_the_reminder(shared_deployment, connect):
    start = datetime.now(UTC) + timedelta(hours=2)
    id_, (organiser, rival) = await create_entered_tournament(
        shared_deployment, connect, 2, starts_at=start
    )
    with shared_deployment.edit_tournament(id_) as stored:
        stored["starts_at"] -= 110 * 60_000
    await wait_for_notice(rival, notices_pb2.NOTICE_KIND_TOURNAMENT_SOON, "")
    await organiser.start_tournament(id_)
    assert await read_open_notice_kinds(rival) == [BEGAN]


async def test_reminder_follows_joining_and_leaving(shared_deployment, connect):
    soon, start = notices_pb2.NOTICE_KIND_TOURNAMENT_SOON, datetime.now(UTC) + timedelta(minutes=10)
    id_, (organiser,) = await create_entered_tournament(
        shared_deployment, connect, 1, starts_at=start
    )
    await wait_for_notice(organiser, soon, "")
    late = await connect(shared_deployment.address)
    for leave in (late.leave_tournament, organiser.leave_tournament):
        await late.join_tournament(id_)
        await wait_for_notice(late, soon, "")
        await leave(id_, late.session.player.id)
        assert await read_open_notice_kinds(late) == []
    await organiser.cancel_tournament(id_)
    await wait_for_notice(organiser, ended := notices_pb2.NOTICE_KIND_TOURNAMENT_ENDED, "")
    assert await read_open_notice_kinds(organiser) == [ended]


async def test_unstarted_tournament_expires(shared_deployment, connect):
    id_, (organiser, rival) = await create_entered_tournament(shared_deployment, connect, 2)
    with shared_deployment.edit_tournament(id_) as stored:
        stored["lapses_at"] = 1
    assert (await wait_for_notice(rival, notices_pb2.NOTICE_KIND_TOURNAMENT_ENDED, "")).place == 0
    async with assert_rpc_error("FAILED_PRECONDITION", "TOURNAMENT_CLOSED", "over"):
        await organiser.start_tournament(id_)
    assert (await rival.tournament(id_)).cancel_reason == pb.CANCEL_REASON_NOT_STARTED


async def test_late_joining_and_withdrawing(shared_deployment, connect):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 3, seats=3, rounds=3)
    organiser, _, leaver = clients
    late, too_late = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    await organiser.start_tournament(id_)
    await late.join_tournament(id_)
    assert (await leaver.leave_tournament(id_)).status == pb.ENTRANT_STATUS_WITHDRAWN
    assert await leaver.live_match()
    await finish_round(id_, [*clients, late], 1)

    await wait_for_tournament(late, id_, lambda each: each.match_id)
    assert not (await leaver.join_tournament(id_)).match_id
    await finish_round(id_, [late, *clients], 2)
    await wait_for_tournament(leaver, id_, lambda each: each.match_id)
    async with assert_rpc_error("FAILED_PRECONDITION", "TOURNAMENT_CLOSED", "last round"):
        await too_late.join_tournament(id_)
    assert find_standing(await late.tournament(id_), late).points == 1


async def test_entrant_in_another_live_match_skips_the_round(shared_deployment, connect):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 3)
    with_a_bot, searching, busy = clients
    code = (await busy.create_room(2)).code
    await (await connect(shared_deployment.address)).join_room(code)
    elsewhere, bot_match = await busy.start_room(code), await with_a_bot.start_bot_match()
    queued = asyncio.Event()
    search = asyncio.create_task(
        searching.find_match(4, ranked=True, on_progress=lambda _: queued.set())
    )
    await queued.wait()

    started = await with_a_bot.start_tournament(id_)
    assert [started.standings[each] for each in started.rounds[0].busy] == [
        find_standing(started, busy)
    ]
    assert await busy.live_match() == elsewhere
    async with assert_rpc_error("ABORTED", "SEARCH_REPLACED"):
        await search
    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_ABORTED"):
        await with_a_bot.view(bot_match)

    await busy.resign(elsewhere)
    await finish_round(id_, clients, 1)
    second = (await wait_for_tournament(busy, id_, lambda each: each.round == 2)).rounds[1]
    assert (len(second.tables), len(second.byes), len(second.busy)) == (1, 1, 0)


async def test_cancelled_tournament_finishes_after_its_tables_end(shared_deployment, connect):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 2, rounds=5)
    await clients[0].start_tournament(id_)
    cancelled = await clients[0].cancel_tournament(id_)
    assert (cancelled.cancelled, cancelled.finished) == (True, False)
    assert cancelled.cancel_reason == pb.CANCEL_REASON_BY_ORGANISER
    await finish_round(id_, clients, 1)
    final = await wait_for_tournament(clients[0], id_, is_finished)
    assert (final.round, [each.points for each in final.standings]) == (1, [1, 0])


async def test_day_tournament_tables_coexist_with_a_live_match(shared_deployment, connect):
    id_, clients = await create_entered_tournament(
        shared_deployment, connect, 2, turn_days=2, rated=True
    )
    live = await clients[1].start_bot_match()
    async with assert_rpc_error("PERMISSION_DENIED", "ACCOUNTS_ONLY"):
        await (await connect(shared_deployment.address)).join_tournament(id_)
    table = (await clients[0].start_tournament(id_)).match_id
    assert {each.match_id for each in await clients[1].my_matches()} == {live, table}
    await finish_round(id_, clients, 1)
    assert (await clients[1].summary(table)).rated
    assert (await clients[1].profile()).rating.value < 1500
    await wait_for_tournament(clients[0], id_, lambda each: each.match_id not in ("", table))


@pytest.mark.parametrize("rated", [False, True])
async def test_unlisted_tournament_requires_its_link_but_tables_are_public(
    shared_deployment, connect, rated
):
    id_, clients = await create_entered_tournament(
        shared_deployment, connect, 2, rounds=1, rated=rated
    )
    stranger, table = (
        await connect(shared_deployment.address),
        (await clients[0].start_tournament(id_)).match_id,
    )
    assert id_ not in [each.id for each in (await stranger.tournaments()).tournaments]
    assert id_ in [each.id for each in (await clients[1].tournaments()).tournaments]
    view = await stranger.view(table, spectate=True)
    assert (view.game.hand, bool(view.tournament_id)) == ([], not rated)
    assert (await stranger.tournament(f" https://example.com/#/tournament/{id_.upper()}")).id == id_
    await finish_round(id_, clients, 1)
    assert await stranger.record(table)


async def test_only_the_organiser_starts_cancels_and_removes(shared_deployment, connect):
    id_, (organiser, other) = await create_entered_tournament(shared_deployment, connect, 2)
    for call in (other.start_tournament, other.cancel_tournament):
        async with assert_rpc_error("PERMISSION_DENIED", "ORGANISER_ONLY"):
            await call(id_)
    async with assert_rpc_error("PERMISSION_DENIED", "ORGANISER_ONLY"):
        await other.leave_tournament(id_, organiser.session.player.id)
    assert (await organiser.leave_tournament(id_, other.session.player.id)).entrant_count == 1
    async with assert_rpc_error("FAILED_PRECONDITION", "TOURNAMENT_CLOSED", "cannot join"):
        await other.join_tournament(id_)
    async with assert_rpc_error("FAILED_PRECONDITION", "TOO_FEW_PLAYERS"):
        await organiser.start_tournament(id_)


async def test_bot_accounts_need_admission_and_do_not_affect_ratings(shared_deployment, connect):
    bot, (closed, _) = (
        await create_bot_client(connect, shared_deployment),
        await create_entered_tournament(shared_deployment, connect, 1),
    )
    async with assert_rpc_error("PERMISSION_DENIED", "PEOPLE_ONLY"):
        await bot.join_tournament(closed)
    id_, (person,) = await create_entered_tournament(
        shared_deployment, connect, 1, rated=True, bots_admitted=True
    )
    await bot.join_tournament(id_)
    bot_match_id = await bot.start_bot_match()
    started = await person.start_tournament(id_)
    assert find_standing(started, bot).kind == SEAT_KIND_BOT_ACCOUNT
    assert {each.match_id for each in await bot.my_matches()} == {bot_match_id, started.match_id}
    await person.resign(started.match_id)
    assert [seat.rating_change for seat in (await bot.summary(started.match_id)).seats] == [0, 0]


async def test_deleted_entrant_keeps_points_and_is_anonymized(sql_deployment, connect):
    leaver = await create_account_client(connect, sql_deployment)
    id_, (stayer,) = await create_entered_tournament(sql_deployment, connect, 1, rounds=1)
    await leaver.join_tournament(id_)
    started = await stayer.start_tournament(id_)
    await finish_table(started, started.rounds[0].tables[0], [leaver, stayer])
    await wait_until(lambda: sql_deployment.is_archived(id_))
    await leaver.delete_account(PASSWORD)
    shown = await wait_for_tournament(
        stayer, id_, lambda each: each.standings[0].kind == SEAT_KIND_DELETED
    )
    winner = shown.standings[0]
    assert (winner.player.id, winner.player.name, winner.points) == ("", "Deleted player", 1)
    sql_deployment.expire_tournament(id_)
    assert await stayer.tournament(id_) == shown


async def test_deleted_name_is_erased_from_a_running_tournament(shared_deployment, connect):
    leaver = await create_account_client(connect, shared_deployment)
    stayers = [await connect(shared_deployment.address) for _ in "ab"]
    id_ = (await leaver.create_tournament("Cup", seats=3, rounds=2)).id
    for client in [leaver, *stayers]:
        await client.join_tournament(id_)
    await leaver.start_tournament(id_)
    await leaver.delete_account(PASSWORD)
    await wait_for_tournament(
        stayers[0],
        id_,
        lambda each: pb.ENTRANT_STATUS_REMOVED in [s.status for s in each.standings],
    )
    with shared_deployment.edit_tournament(id_) as stored:
        assert (stored["organiser"]["name"], stored["entrants"][0]["player"]["name"]) == ("", "")


async def test_round_with_every_entrant_busy_does_not_stall(shared_deployment, connect):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 2, rounds=1)
    await start_match_for(shared_deployment, *clients)
    await clients[0].start_tournament(id_)
    (only,) = (await wait_for_tournament(clients[0], id_, is_finished)).rounds
    assert (len(only.tables), len(only.byes), len(only.busy)) == (0, 0, 2)


async def test_tournament_creation_is_idempotent_and_limited_to_three(shared_deployment, connect):
    organiser = await create_token_client(shared_deployment, connect, shared_deployment.address)
    repeats = await asyncio.gather(
        *(organiser.create_tournament("A", request_id="1") for _ in "ab")
    )
    assert repeats[0].id == repeats[1].id
    more = [organiser.create_tournament("B") for _ in range(6)]
    made = await asyncio.gather(*more, return_exceptions=True)
    refusals = [each.metadata["limit"] for each in made if isinstance(each, ServiceError)]
    assert refusals == ["tournaments_organised"] * 4
    await organiser.cancel_tournament(repeats[0].id)
    await organiser.create_tournament("C")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": " \u3000"}, "needs a name"),
        ({"name": "x" * 61}, "at most 60"),
        ({"name": "a\nb"}, "control"),
        ({"seats": 5}, "2 to 4 seats"),
        ({"rounds": 13}, "1 to 12 rounds"),
        ({"rounds": -1}, "1 to 12 rounds"),
        ({"turn_seconds": 1}, "5 to 3600"),
        ({"rated": True, "rules": SHORT_RULES}, "standard rules"),
        ({"starts_at": datetime(2020, 1, 1, tzinfo=UTC)}, "next 90 days"),
        ({"starts_at": datetime(9000, 1, 1, tzinfo=UTC)}, "next 90 days"),
    ],
)
async def test_invalid_tournament_options_get_specific_errors(rival, options, message):
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", message):
        await rival.create_tournament(**{"name": "Cup", **options})


async def test_guest_cannot_organise_and_unknown_id_is_not_found(shared_deployment, connect):
    guest = await connect(shared_deployment.address)
    async with assert_rpc_error("PERMISSION_DENIED", "ACCOUNTS_ONLY"):
        await guest.create_tournament("Cup")
    async with assert_rpc_error("NOT_FOUND", "TOURNAMENT_NOT_FOUND"):
        await guest.join_tournament("nothing")


async def test_lists_show_each_viewers_own_status_and_table(sql_deployment, connect):
    id_, clients = await create_entered_tournament(
        sql_deployment, connect, 3, rounds=1, listed=True
    )
    await (await connect(sql_deployment.address)).join_tournament(id_)
    viewers = [*clients, await connect(sql_deployment.address)]
    tournament = await clients[0].start_tournament(id_)
    await clients[2].leave_tournament(id_)
    shown = [await assert_listed_as_read(viewer, id_) for viewer in viewers]
    assert [(each.status, bool(each.match_id)) for each in shown] == [
        *[(pb.ENTRANT_STATUS_ACTIVE, True)] * 2,
        (pb.ENTRANT_STATUS_WITHDRAWN, True),
        (pb.ENTRANT_STATUS_UNSPECIFIED, False),
    ]

    by_match = {each.match_id: viewer for viewer, each in zip(viewers, shown, strict=True)}
    for table in tournament.rounds[0].tables:
        await by_match[table.match_id].resign(table.match_id)
    await wait_until(lambda: sql_deployment.is_archived(id_))
    for viewer in viewers:
        assert (await assert_listed_as_read(viewer, id_)).finished
