"""Each round is paired exactly once and completes, despite failed matches or processes."""

import asyncio

import pytest

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.lobby.tournaments import TournamentStore, TournamentWrite
from goldtower_game.admin import moderation
from goldtower_game.tournaments.pairing import Pairing
from goldtower_game.tournaments.serialization import (
    read_tournament,
    write_summary,
    write_tournament,
)
from goldtower_game.tournaments.summary import list_entries, summarize_tournament
from tests.support.deployment import build_multi_address
from tests.support.players import ban_player, create_token_client, order_by_seat
from tests.support.postgres import migrate_database
from tests.support.proxy import Proxy
from tests.support.tournaments import (
    create_entered_tournament,
    find_standing,
    finish_round,
    finish_table,
    is_finished,
    list_table_clients,
    wait_for_tournament,
)
from tests.support.waiting import wait_until


@pytest.fixture
async def last_table(shared_deployment, connect):
    """Round 1 of 2, with one table left: (tournament id, other entrant, match id, its clients)."""
    id_, clients = await create_entered_tournament(shared_deployment, connect, 4)
    started = await clients[0].start_tournament(id_)
    settled, last = started.rounds[0].tables
    await finish_table(started, settled, clients)
    bystander = list_table_clients(started, settled, clients)[0]
    waiting = await wait_for_tournament(bystander, id_, lambda each: each.rounds[0].tables[0].ended)
    assert (waiting.round, waiting.finished) == (1, False)
    return (
        id_,
        bystander,
        last.match_id,
        await order_by_seat(last.match_id, list_table_clients(started, last, clients)),
    )


async def read_round_outcome(id_, bystander, seated):
    second = await wait_for_tournament(bystander, id_, lambda each: each.round == 2)
    return [
        (find_standing(second, each).points, find_standing(second, each).status) for each in seated
    ]


@pytest.mark.parametrize("how", ["aborted", "lost"])
async def test_table_without_a_result_gives_half_a_point_each(shared_deployment, last_table, how):
    id_, bystander, match_id, seated = last_table
    if how == "lost":
        shared_deployment.delete_match(match_id)
        shared_deployment.mark_tournament_due(id_)
    else:
        await moderation.abort_match(store := shared_deployment.create_store(), match_id)
        await store.close()
    assert await read_round_outcome(id_, bystander, seated) == [(0.5, pb.ENTRANT_STATUS_ACTIVE)] * 2


async def test_ban_resigns_the_seat_and_disqualifies(shared_deployment, last_table):
    id_, bystander, _, seated = last_table
    await ban_player(shared_deployment, seated[0])
    assert await read_round_outcome(id_, bystander, seated) == [
        (0, pb.ENTRANT_STATUS_DISQUALIFIED),
        (1, pb.ENTRANT_STATUS_ACTIVE),
    ]


async def test_no_show_forfeits_and_is_withdrawn(shared_deployment, last_table):
    id_, bystander, match_id, seated = last_table
    shared_deployment.expire_deadline(match_id)
    assert await read_round_outcome(id_, bystander, seated) == [
        (0, pb.ENTRANT_STATUS_WITHDRAWN),
        (1, pb.ENTRANT_STATUS_ACTIVE),
    ]
    assert (
        sum(seat.no_show for seat in (await bystander.tournament(id_)).rounds[0].tables[1].seats)
        == 1
    )


async def test_no_show_can_rejoin_while_the_table_is_live(shared_deployment, connect):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 3, seats=3)
    match_id = (await clients[0].start_tournament(id_)).match_id
    late, loser, _ = await order_by_seat(match_id, clients)
    shared_deployment.expire_deadline(match_id)
    await wait_for_tournament(late, id_, lambda each: each.status == pb.ENTRANT_STATUS_WITHDRAWN)
    await late.join_tournament(id_)
    await loser.resign(match_id)
    assert (await wait_for_tournament(late, id_, lambda each: each.round == 2)).match_id


async def test_organiser_ban_cancels_only_unstarted_tournaments(shared_deployment, connect):
    organiser = await create_token_client(shared_deployment, connect, shared_deployment.address)
    players = [await connect(shared_deployment.address) for _ in range(2)]
    waiting, started = [
        (await organiser.create_tournament("Cup", 2, 2, listed=True)).id for _ in "ab"
    ]
    for player in players:
        await player.join_tournament(started)
    await organiser.start_tournament(started)
    await ban_player(shared_deployment, organiser)
    await wait_until(lambda: is_unlisted(players[0], waiting))
    cancelled = await wait_for_tournament(players[0], waiting, is_finished)
    assert cancelled.cancel_reason == pb.CANCEL_REASON_ORGANISER_REMOVED
    for number in (1, 2):
        await finish_round(started, players, number)
    assert not (await wait_for_tournament(players[0], started, is_finished)).cancelled


async def is_unlisted(client, tournament_id):
    return all(each.id != tournament_id for each in (await client.tournaments()).tournaments)


async def test_tournament_finishes_during_a_sql_outage_and_is_archived_later(
    isolated_deployment, connect, postgres
):
    isolated_deployment.database_url = migrate_database(postgres.create_database())
    async with Proxy(postgres.port) as to_sql:
        url = isolated_deployment.database_url.replace(f":{postgres.port}/", f":{to_sql.port}/")
        isolated_deployment.address = (
            await isolated_deployment.start_game_in_process(database_url=url)
        ).address
        id_, clients = await create_entered_tournament(isolated_deployment, connect, 2, rated=True)
        to_sql.is_refusing = True
        to_sql.cut()
        await clients[0].start_tournament(id_)
        for number in (1, 2):
            await finish_round(id_, clients, number)
        final = await wait_for_tournament(clients[0], id_, is_finished)
        assert not isolated_deployment.is_archived(id_)
        to_sql.is_refusing = False
        await wait_until(lambda: not isolated_deployment.list_keys_without_ttl())
        isolated_deployment.expire_tournament(id_)
        assert await clients[0].tournament(id_) == final


async def test_concurrent_start_pairs_once_when_a_replica_is_killed(isolated_deployment, connect):
    killed_game, other = await asyncio.gather(
        isolated_deployment.start_game(), isolated_deployment.start_game()
    )
    isolated_deployment.address = build_multi_address(killed_game, other)
    id_, clients = await create_entered_tournament(isolated_deployment, connect, 24)
    elsewhere = await connect(other.address, clients[0].session)
    starts = asyncio.gather(clients[0].start_tournament(id_), elsewhere.start_tournament(id_))
    await wait_until(isolated_deployment.list_match_ids)
    killed_game.send_signal("SIGKILL")
    one, same = await starts
    assert one.rounds == same.rounds
    tables = [table.match_id for table in one.rounds[0].tables]
    seats = [[each.match_id for each in await client.my_matches()] for client in clients]
    assert sorted(seats) == sorted([each] for each in 2 * tables)
    assert isolated_deployment.list_match_ids() == {*tables}


async def read_from_get(client, tournament_id):
    return await client.tournament(tournament_id)


async def read_from_list(client, tournament_id):
    return next(e for e in (await client.tournaments()).tournaments if e.id == tournament_id)


@pytest.mark.parametrize("read", [read_from_get, read_from_list])
async def test_paired_table_is_dealt_on_view_after_a_scheduler_crash(
    shared_deployment, connect, read
):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 2)
    store = shared_deployment.create_store()
    stored = await (tournaments := TournamentStore(store)).read(id_)
    tournament = read_tournament(stored.contents)
    tournament.begin_round(Pairing((tuple(tournament.entrants),), ()), busy=[])
    contents, summary = (
        write_tournament(tournament),
        write_summary(summarize_tournament(tournament)),
    )
    entries = {player_id: " ".join(entry) for player_id, entry in list_entries(tournament).items()}
    write = TournamentWrite(
        id_, stored.version, contents, summary, entries, 2**50, 0, (), (), tournament.lineups
    )
    assert await tournaments.save(write)
    await store.close()
    assert (await clients[0].view((await read(clients[0], id_)).match_id)).seq == 1
