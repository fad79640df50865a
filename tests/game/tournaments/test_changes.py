"""`WatchTournament` with `send_changes`: folding the changes gives the whole tournament."""

from contextlib import aclosing

import pytest

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_game.tournaments.model import TableResult
from goldtower_game.tournaments.pairing import Pairing
from goldtower_sdk import apply_tournament_change
from tests.game.tournaments.simulation import build_response, simulate_stream, take_snapshot
from tests.game.tournaments.test_model import build_tournament, play_round
from tests.support import raw
from tests.support.tournaments import create_entered_tournament, finish_round, is_finished
from tests.support.waiting import wait_for_item


@pytest.mark.parametrize("seats", [2, 4])
async def test_each_change_gives_the_next_whole_tournament(seats):
    for seed in range(20):
        for previous, change, expected in await simulate_stream(seed, seats):
            assert apply_tournament_change(previous, change) == expected


async def test_size_of_one_result_does_not_follow_the_entrant_count():
    sizes = []
    for entrant_count in (8, 256):
        ids = [*map(str, range(entrant_count))]
        tournament = build_tournament(ids)
        tournament.begin_round(Pairing((*zip(ids[::2], ids[1::2], strict=True),), ()), busy=[])
        previous = take_snapshot(tournament)
        result = TableResult({}, {"0": 1, "1": 2})
        tournament.apply_table_result(tournament.playing[0].match_id, result)
        sizes.append((await build_response(take_snapshot(tournament), previous)).ByteSize())
    assert sizes[1] < 1.2 * sizes[0]


async def test_whole_tournament_is_sent_after_redis_loses_a_round():
    tournament = build_tournament("ab")
    restored = take_snapshot(tournament)
    play_round(tournament, "ab")
    response = await build_response(restored, previous=take_snapshot(tournament))
    assert (response.HasField("tournament"), response.HasField("change")) == (True, False)


async def test_stream_sends_changes_only_on_request(shared_deployment, connect):
    id_, clients = await create_entered_tournament(shared_deployment, connect, 3, rounds=1)
    organiser = clients[0]
    whole, changes = (
        raw.open_stream(organiser, pb.WatchTournamentRequest(tournament_id=id_, send_changes=flag))
        for flag in (False, True)
    )
    async with aclosing(organiser.watch_tournament(id_, send_changes=True)) as folded:
        await anext(folded)
        assert await anext(whole) == await anext(changes)
        await organiser.start_tournament(id_)
        await finish_round(id_, clients, 1)
        final = await wait_for_item(folded, is_finished)
    assert final == (await wait_for_item(whole, lambda each: each.tournament.finished)).tournament
    await wait_for_item(changes, lambda each: each.change.summary.finished)
    assert [(each.wins, each.byes) for each in final.standings] == [(1, 0), (0, 1), (0, 0)]
