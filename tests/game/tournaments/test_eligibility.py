"""`join_eligibility` predicts whether `JoinTournament` succeeds."""

from dataclasses import replace
from itertools import product

import pytest

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_backend.lobby.tournaments import MAX_TOURNAMENTS, Role
from goldtower_game.contract.errors import RequestError
from goldtower_game.tournaments.eligibility import Eligibility, check_may_join, compute_eligibility
from goldtower_game.tournaments.summary import find_entry, summarize_tournament
from tests.game.tournaments.simulation import simulate_tournament
from tests.game.tournaments.test_model import ORGANISER, build_tournament
from tests.support.players import create_token_client
from tests.support.tournaments import assert_listed_as_read, create_entered_tournament
from tests.support.waiting import assert_rpc_error


def test_join_is_refused_exactly_when_eligibility_says_so():
    seen = set()
    for seed in range(30):
        for each in simulate_tournament(seed, seats=2):
            options = replace(each.options, rated=seed % 2 == 0, bots_admitted=seed % 3 == 0)
            tournament = replace(each, options=options)
            for id_, is_bot in product(["0", "1", "new"], [False, True]):
                player, entry = Player(id_, id_, not is_bot, is_bot), find_entry(tournament, id_)
                summary = summarize_tournament(tournament)
                seen.add(shown := compute_eligibility(summary, player, entry and entry.status))
                if shown in (Eligibility.ALLOWED, Eligibility.ENTERED):
                    check_may_join(tournament, player)
                else:
                    with pytest.raises(RequestError):
                        check_may_join(tournament, player)
    assert seen == {*Eligibility} - {Eligibility.FULL, Eligibility.LIMIT_REACHED}


def test_entrant_257_is_rejected():
    tournament = build_tournament(map(str, range(256)))
    check_may_join(tournament, Player("0", "again"))
    with pytest.raises(RequestError, match="at most 256"):
        check_may_join(tournament, Player("one more", "One more"))
    tournament.remove(ORGANISER, "0")
    check_may_join(tournament, Player("one more", "One more"))


async def test_entrant_removed_before_the_start_is_shown_as_removed(shared_deployment, connect):
    id_, (organiser, _, removed) = await create_entered_tournament(
        shared_deployment, connect, 3, listed=True
    )
    await organiser.leave_tournament(id_, removed.session.player.id)
    await organiser.start_tournament(id_)
    blocked = await connect(shared_deployment.address)
    await organiser.block(blocked.session.player.id)
    shown = [await assert_listed_as_read(each, id_) for each in (organiser, removed, blocked)]
    assert [(each.status, each.join_eligibility) for each in shown] == [
        (pb.ENTRANT_STATUS_ACTIVE, pb.JOIN_ELIGIBILITY_ENTERED),
        (pb.ENTRANT_STATUS_REMOVED, pb.JOIN_ELIGIBILITY_REMOVED),
        (pb.ENTRANT_STATUS_UNSPECIFIED, pb.JOIN_ELIGIBILITY_ALLOWED),  # A block is silent.
    ]


async def test_player_in_ten_tournaments_is_shown_the_limit(shared_deployment, connect):
    player, ids = await connect(shared_deployment.address), []
    for _ in range(MAX_TOURNAMENTS[Role.ENTRANT]):
        organiser = await create_token_client(shared_deployment, connect, shared_deployment.address)
        ids.append((await organiser.create_tournament("Cup")).id)
        await player.join_tournament(ids[-1])
    id_ = (await organiser.create_tournament("One more", listed=True)).id
    shown = await assert_listed_as_read(player, id_)
    assert shown.join_eligibility == pb.JOIN_ELIGIBILITY_LIMIT_REACHED
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await player.join_tournament(id_)
    await player.leave_tournament(ids[0])
    assert (await player.tournament(id_)).join_eligibility == pb.JOIN_ELIGIBILITY_ALLOWED
    await organiser.cancel_tournament(id_)
