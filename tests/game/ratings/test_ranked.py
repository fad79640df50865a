import asyncio
import json
from collections import Counter
from itertools import cycle, pairwise, repeat

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.matchmaking_pb2 import FindMatchRequest
from goldtower.v1.players_pb2 import RATING_LIMIT_EARLY_RESIGNATION
from goldtower_backend.lineup import Mode, Player
from goldtower_backend.lobby import LobbyStore, Queue, Ticket
from goldtower_backend.lobby.searches import cancel_search
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from tests.support import raw
from tests.support.commands import run_cli
from tests.support.deployment import SECRET
from tests.support.players import (
    add_ticket,
    create_token_client,
    order_by_seat,
    play_move,
    play_to_end,
    play_to_turn,
    register_client,
    start_match_for,
)
from tests.support.postgres import migrate_database
from tests.support.proxy import Proxy
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


async def create_accounts_on_replicas(deployment, connect, count, *replicas):
    addresses = [replicas[n % len(replicas)].address for n in range(count)]
    return [await create_token_client(deployment, connect, address) for address in addresses]


async def fetch_all_pages(fetch, field, size):
    page = await fetch(size)
    entries = list(getattr(page, field))
    while page.next_cursor:
        page = await fetch(size, page.next_cursor)
        entries += getattr(page, field)
    return entries


def find_client_seat(summary, client):
    return next(seat for seat in summary.seats if seat.player_id == client.session.player.id)


async def resign_at_third_turn(client, match_id, unless):
    """Play until each seat's third turn, then resign unless `unless`. Return all updates."""
    updates, turns = [], 0
    async for update in client.watch(match_id, from_start=True):
        updates.append(update)
        turns += sum(event.HasField("turn_started") for event in update.step.events)
        game = update.view.game
        if game.players and turns >= 3 * len(game.players):
            if not unless and not game.HasField("result"):
                await client.resign(match_id)
        elif game.legal_moves:
            await client.play(update.view, game.legal_moves[0])
    return updates


async def test_concurrent_ranked_matches_are_each_rated_once(
    isolated_deployment, connect, postgres
):
    isolated_deployment.database_url = migrate_database(postgres.create_database())
    *games, _, _ = await asyncio.gather(
        isolated_deployment.start_game(),
        isolated_deployment.start_game(),
        isolated_deployment.start_matchmaker(),
        isolated_deployment.start_matchmaker(),
    )
    clients, tables = (
        await create_accounts_on_replicas(isolated_deployment, connect, 40, *games),
        Counter(),
    )

    async def play_a_match(client, match_id, by_resignation):
        if by_resignation:
            is_first = (await client.view(match_id)).game.seat == 0
            updates = await resign_at_third_turn(client, match_id, unless=is_first)
        else:
            updates = await play_to_end(client, match_id)
        game = updates[-1].view.game
        place = find_client_seat(await client.summary(match_id), client).place
        assert place == game.result.places[game.seat]

    async def find_and_resign(client, seats):
        match_id = await client.find_match(seats, ranked=True)
        tables[match_id] += 1
        await play_a_match(client, match_id, by_resignation=True)

    sizes = [2] * 16 + [3] * 12 + [4] * 12
    searches = (c.find_match(n, ranked=True) for c, n in zip(clients, sizes, strict=True))
    matches = await asyncio.gather(*searches)
    tables.update(matches)
    for match_id in set(matches):
        isolated_deployment.shorten_deck(match_id)
    await asyncio.gather(*map(play_a_match, clients, matches, repeat(False)))
    # Ratings now differ, so some wait until the matchmaker allows a wide table.
    await asyncio.gather(*map(find_and_resign, clients, sizes, strict=False))
    assert Counter(tables.values()) == {2: 16, 3: 8, 4: 6}

    ratings = {}
    for client in clients:
        history = await fetch_all_pages(client.history, "matches", 1)
        rating = (await client.profile()).rating
        assert rating.matches == len(history) == 2
        assert rating.value == 1500 + sum(
            find_client_seat(each, client).rating_change for each in history
        )
        ratings[client.session.player.id] = rating.value
    board = await fetch_all_pages(clients[0].leaderboard, "entries", 7)
    assert {entry.profile.player.id: entry.profile.rating.value for entry in board} == ratings
    values = [entry.profile.rating.value for entry in board]
    assert [entry.position for entry in board] == [values.index(value) + 1 for value in values]
    assert all(a.profile.rating.value >= b.profile.rating.value for a, b in pairwise(board))
    await wait_until(
        lambda: sum(g.read_metric("goldtower_matches_archived_total") for g in games) == 30
    )


async def test_guest_cannot_play_ranked(shared_deployment, connect):
    async with assert_rpc_error("PERMISSION_DENIED", "ACCOUNTS_ONLY"):
        await (await connect(shared_deployment.address)).find_match(ranked=True)


async def test_match_stays_rated_when_a_bot_finishes_a_resigned_seat(sql_deployment, connect):
    match_id, (quitter, *others) = await start_match_for(
        sql_deployment,
        *await create_accounts_on_replicas(sql_deployment, connect, 3, *sql_deployment.games),
        mode=Mode.RANKED,
    )
    await quitter.resign(match_id)
    await asyncio.gather(*(play_to_end(client, match_id) for client in others))
    seats = (await quitter.summary(match_id)).seats
    assert (seats[0].resigned, seats[0].place) == (True, 3)
    assert seats[0].rating_change == -61
    assert {seat.rating_limit for seat in seats[1:]} == {RATING_LIMIT_EARLY_RESIGNATION}


async def test_archive_serves_the_record_after_redis_expiry(
    isolated_deployment, connect, empty_database_url
):
    isolated_deployment.database_url = migrate_database(empty_database_url)
    game = await isolated_deployment.start_game_in_process(keep_finished_seconds=0.05)
    north, south, stranger = await create_accounts_on_replicas(
        isolated_deployment, connect, 3, game
    )
    public, _ = await start_match_for(isolated_deployment, north, south)
    await north.resign(public)
    private = await north.start_bot_match()
    await north.resign(private)
    await wait_until(
        lambda: (
            isolated_deployment.read_match_ttls(public)
            == isolated_deployment.read_match_ttls(private)
            == {-2}
        )
    )

    verify_record(Record.parse(await north.record(private)))
    assert north.session.player.name in await stranger.record(public)
    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await stranger.record(private)
    seen = await stranger.history(player_id=north.session.player.id)
    assert [each.match_id for each in seen.matches] == [public]
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST", "cursor"):
        await stranger.history(cursor="1 OR 1=1")


@pytest.mark.parametrize("outage", ["refusing", "stalled"])
async def test_matches_continue_during_a_sql_outage_and_are_rated_once(
    isolated_deployment, connect, postgres, outage
):
    url = migrate_database(postgres.create_database())
    async with Proxy(postgres.port) as proxy:
        isolated_deployment.database_url = url.replace(f":{postgres.port}/", f":{proxy.port}/")
        *games, _ = await asyncio.gather(
            isolated_deployment.start_game(token_seconds=3),
            isolated_deployment.start_game(),
            isolated_deployment.start_matchmaker(),
        )
        north, south = [await register_client(await connect(game.address)) for game in games]
        proxy.is_refusing = True
        proxy.stall() if outage == "stalled" else proxy.cut()

        matches = []
        for _ in range(2):
            match_id, _ = await asyncio.gather(*(c.find_match(ranked=True) for c in (north, south)))
            await play_to_turn(match_id, await order_by_seat(match_id, [north, south]), 3)
            await south.resign(match_id)
            assert [await each.live_match() for each in (north, south)] == [None, None]
            matches.append(match_id)
        assert await north.record(matches[0])
        await wait_until(lambda: any("consumer put off" in game.read_log() for game in games))
        assert isolated_deployment.read_match_ttls(matches[0]) == {-1}

        games[0].child.kill()
        proxy.is_refusing = False
        proxy.cut()
        await games[0].restart()
        gains = [
            find_client_seat(await north.summary(each), north).rating_change for each in matches
        ]
        rating = (await north.profile()).rating
    assert min(gains) > 0
    assert (rating.matches, rating.value) == (2, 1500 + sum(gains))


async def test_first_decision_timeout_aborts_unrated_and_doubles_the_hold(
    isolated_deployment, connect
):
    game = await isolated_deployment.start_game_in_process(dodge_hold_seconds=600)
    dodger, rival = await create_accounts_on_replicas(isolated_deployment, connect, 2, game)
    holds = []
    for _ in range(5):
        match_id, seated = await start_match_for(
            isolated_deployment, dodger, rival, mode=Mode.RANKED
        )
        while (await rival.view(match_id)).game.legal_moves:
            await play_move(rival, match_id)
        isolated_deployment.expire_deadline(match_id)
        async with assert_rpc_error(
            "FAILED_PRECONDITION", "MATCH_ABORTED", "missed their first decision"
        ):
            await wait_for_item(seated[0].watch(match_id), lambda update: False)
        for client in (dodger, rival):
            stream = raw.open_stream(client, FindMatchRequest(mode=pb.MODE_RANKED))
            holds.append((await anext(stream)).progress.held_for.seconds)
            await client.cancel_search()
            await stream.aclose()
    assert [round(hold / 600) for hold in holds] == [1, 0, 2, 0, 4, 0, 8, 0, 16, 0]
    assert (await dodger.profile()).rating.matches == len((await rival.history()).matches) == 0


@pytest.mark.parametrize(("turn", "gain"), [(0, 0), (2, 0), (3, 31)])
async def test_early_resignation_gives_the_rival_no_rating(sql_deployment, connect, turn, gain):
    clients = await create_accounts_on_replicas(sql_deployment, connect, 2, *sql_deployment.games)
    match_id, (rival, quitter) = await start_match_for(sql_deployment, *clients, mode=Mode.RANKED)
    await play_to_turn(match_id, [rival, quitter], turn)
    await quitter.resign(match_id)
    seats = (await rival.summary(match_id)).seats
    assert [seat.rating_change for seat in seats] == [gain, -31]
    assert seats[0].rating_limit == (0 if gain else RATING_LIMIT_EARLY_RESIGNATION)
    assert [(await each.profile()).rating.matches for each in (rival, quitter)] == [bool(gain), 1]

    await rival.resign(unrated := await rival.start_bot_match())
    await rival.summary(unrated)
    assert [each.match_id for each in (await rival.history(rated_only=True)).matches] == [match_id]


async def test_resignation_is_rated_when_another_seat_misses_its_first_decision(
    shared_deployment, connect
):
    clients = await create_accounts_on_replicas(
        shared_deployment, connect, 3, *shared_deployment.games
    )
    match_id, seated = await start_match_for(shared_deployment, *clients, mode=Mode.RANKED)
    await seated[2].resign(match_id)
    shared_deployment.expire_deadline(match_id)
    await wait_for_item(
        seated[1].watch(match_id), lambda update: update.view.game.HasField("result")
    )
    seats = (await seated[1].summary(match_id)).seats
    assert [(seat.resigned, seat.rating_change) for seat in seats] == [
        (True, -31),
        (False, 0),
        (True, -61),
    ]


async def test_ranked_tickets_carry_rating_and_last_match(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    winner, loser = await create_accounts_on_replicas(isolated_deployment, connect, 2, game)
    match_id, seated = await start_match_for(isolated_deployment, winner, loser, mode=Mode.RANKED)
    await play_to_turn(match_id, seated, 3)
    await loser.resign(match_id)
    await winner.summary(match_id)
    streams = [
        raw.open_stream(each, FindMatchRequest(mode=pb.MODE_RANKED)) for each in (winner, loser)
    ]
    assert [(await anext(each)).progress.HasField("bots_in") for each in streams] == [False] * 2

    store = isolated_deployment.create_store()
    tickets, _ = await LobbyStore(store).list_waiting(Queue(Mode.RANKED, 2))
    await store.close()
    assert {(each.rating, each.last_match) for each in tickets} == {
        (1531, match_id),
        (1469, match_id),
    }


async def test_cancel_racing_the_matchmaker_reports_the_outcome(shared_deployment, connect):
    outcomes, delays = [], cycle(range(12))

    async def race_until_both_outcomes():
        quitter, stayer = (
            await connect(shared_deployment.address),
            await connect(shared_deployment.games[1].address),
        )
        streams = [raw.open_stream(client, FindMatchRequest()) for client in (quitter, stayer)]
        await asyncio.gather(*map(anext, streams))
        await asyncio.sleep(next(delays) * 0.025)  # Spread over the matchmaker's tick.
        match_id = await quitter.cancel_search()
        assert match_id == await quitter.live_match() == await stayer.cancel_search()
        for stream in streams:
            await stream.aclose()
        outcomes.append("seated" if match_id else "cancelled")
        return len(outcomes) >= 12 and {*outcomes} == {"seated", "cancelled"}

    await wait_until(race_until_both_outcomes)


async def test_queue_churn_leaves_one_bounded_record_per_player(isolated_deployment):
    await asyncio.gather(
        isolated_deployment.start_matchmaker_in_process(),
        isolated_deployment.start_matchmaker_in_process(),
    )
    before, store = set(isolated_deployment.redis.keys()), isolated_deployment.create_store()
    lobby = LobbyStore(store)

    async def churn(queue):
        """Join and cancel `queue` repeatedly as one player, so that no table can form."""
        player = Player(f"{queue.mode}{queue.seats}", "name")
        for number in range(10_000 // 6 + 1):
            await add_ticket(
                lobby, Ticket(player, bots_after=3_600_000, queue=queue, request_id=str(number))
            )
            await lobby.update([player.id], lambda state: cancel_search(state, player.id))

    modes = Mode.CASUAL, Mode.RANKED
    await asyncio.gather(*(churn(Queue(mode, seats)) for mode in modes for seats in (2, 3, 4)))
    await store.close()
    left = set(isolated_deployment.redis.keys()) - before
    redis = isolated_deployment.redis
    assert [
        (len(json.loads(redis.hget(key, "contents"))["outcomes"]), 0 < redis.ttl(key) <= 600)
        for key in left
    ] == [(32, True)] * 6


def test_unmigrated_database_error_names_the_migrate_command(postgres, tmp_path):
    game = run_cli(
        tmp_path, "serve", "game", database_url=postgres.create_database(), secret=SECRET
    )
    assert game.returncode == 1
    assert "run `goldtower migrate`" in game.stderr
