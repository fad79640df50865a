"""Tests of the checker: each invariant is violated on purpose, against a real server."""

import asyncio
import json
import os
import signal
from contextlib import AsyncExitStack
from random import Random

import psycopg
import pytest

from goldtower_backend.lineup import Mode, generate_id
from goldtower_sdk import Client, ServiceError
from tests.chaos.checker import MATCH_CHECKS, find_violations
from tests.chaos.history import History
from tests.chaos.simulated_players import TIMEOUT_SECONDS, create_player
from tests.chaos.stored_state import list_leaks, read_archive, save_violations
from tests.chaos.workloads import play_tournament
from tests.support.correspondence import start_day_match
from tests.support.deployment import Deployment
from tests.support.players import start_match_for
from tests.support.postgres import migrate_database
from tests.support.tasks import start_match_with_bot_to_act
from tests.support.waiting import wait_until

LAST_STEP = 12


class CheckerHarness:
    def __init__(self, deployment, game, clients):
        self.deployment, self.game, self._clients = deployment, game, clients
        self.chaos_history, self._rng = History(), Random(0)

    async def add_simulated_player(self, with_account):
        client = Client(self.game.address, patience=TIMEOUT_SECONDS)
        await self._clients.enter_async_context(client)
        return await create_player(client, self.chaos_history, self._rng, with_account)

    async def play_duel(self, hooks=None, mode=Mode.CASUAL):
        """Play a duel. `hooks` maps a step number to a callback to run before the next move."""
        is_rated = mode is Mode.RANKED
        self.people = [await self.add_simulated_player(is_rated) for _ in range(2)]
        hooks = dict(hooks or {})
        for player in self.people:

            async def think(view, player=player):
                if hook := hooks.pop(view.seq, None):
                    await hook(player)

            player.think = think
        clients = [player.client for player in self.people]
        self.match_id, _ = await start_match_for(self.deployment, *clients, mode=mode)
        await asyncio.gather(*(player.play(self.match_id, LAST_STEP) for player in self.people))
        assert not hooks
        await wait_until(lambda: not list_leaks(self.deployment, [self.game]))

    def execute_statement(self, statement, *values):
        with psycopg.connect(self.deployment.database_url) as connection:
            assert connection.execute(statement, values).rowcount

    def list_violations(self):
        leaks = list_leaks(self.deployment, [self.game])
        return find_violations(self.chaos_history, read_archive(self.deployment), leaks)


async def roll_back_redis(harness):
    backups = []

    async def save(player):
        backups.append(harness.deployment.back_up_match(harness.match_id))

    async def restore(player):
        backups.pop()()

    await harness.play_duel({3: save, 7: restore})


async def archive_a_wrong_score(harness):
    await harness.play_duel()
    harness.execute_statement(
        "UPDATE seats SET score = score + 100 WHERE player_id = %s", harness.people[0].id
    )


async def delete_archived_match(harness):
    await harness.play_duel()
    harness.execute_statement(
        "DELETE FROM seats WHERE player_id = ANY(%s)", [each.id for each in harness.people]
    )
    harness.execute_statement("DELETE FROM matches WHERE id = %s", harness.match_id)


async def rate_twice(harness):
    await harness.play_duel(mode=Mode.RANKED)
    harness.execute_statement(
        "UPDATE players SET rated_matches = 2 WHERE id = %s", harness.people[0].id
    )


async def start_unrequested_match(harness):
    await harness.play_duel()
    clients = [player.client for player in harness.people]
    match_id, _ = await start_match_for(harness.deployment, *clients)
    await clients[0].resign(match_id)
    await wait_until(lambda: not list_leaks(harness.deployment, [harness.game]))


async def delete_seat_reservation(harness):
    async def forget(player):
        harness.deployment.delete_reservation(player.id)
        await player.attempt_second_match(harness.match_id)

    await harness.play_duel({4: forget})


async def leak_rival_hand(harness):
    async def swap_seats(player):
        seats = harness.deployment.read_snapshot(harness.match_id)["seats"]
        harness.deployment.set_match_state(harness.match_id, seats=seats[::-1])
        observation = next(
            each
            for each in reversed(harness.chaos_history.observations)
            if each.player_id == player.id
        )
        observation.record_view(await player.client.view(harness.match_id))
        harness.deployment.set_match_state(harness.match_id, seats=seats)

    await harness.play_duel({4: swap_seats})


async def expire_player_deadline(harness):
    async def run_out(player):
        harness.deployment.expire_deadline(harness.match_id)
        await wait_until(lambda: harness.deployment.read_snapshot(harness.match_id)["seq"] > 4)

    await harness.play_duel({4: run_out})


async def expire_bot_deadline(harness):
    player, deployment = harness.people[0], harness.deployment
    os.killpg(harness.worker.child.pid, signal.SIGSTOP)
    match_id = await start_match_with_bot_to_act(player.client, "normal")
    deployment.expire_deadline(match_id)
    await wait_until(lambda: deployment.read_snapshot(match_id)["seq"] > 1)
    os.killpg(harness.worker.child.pid, signal.SIGCONT)
    await player.play(match_id, LAST_STEP)
    await wait_until(lambda: not list_leaks(deployment, [harness.game]))


async def suppress_turn_notice(harness):
    players = [await harness.add_simulated_player(with_account=True) for _ in range(2)]
    match_id, _ = await start_day_match(*(player.client for player in players))
    harness.deployment.block_turn_notices(players[0].id, match_id)
    players[0].notice_timeout_seconds = 0
    await asyncio.gather(*(player.play_over_days(match_id, LAST_STEP) for player in players))
    await wait_until(lambda: not list_leaks(harness.deployment, [harness.game]))


async def persist_finished_match(harness):
    await harness.play_duel()
    harness.deployment.persist_match(harness.match_id)


async def start_unpaired_tournament_match(harness):
    await harness.play_duel(mode=Mode.TOURNAMENT)


async def alter_archived_tournament_result(harness):
    players = [await harness.add_simulated_player(with_account=True) for _ in range(2)]
    for player in players:
        player.is_leaving = True
    before = harness.list_violations()
    await play_tournament(players, stop_event=None)
    await wait_until(lambda: not list_leaks(harness.deployment, [harness.game]))
    assert harness.list_violations() == before
    harness.execute_statement(
        "UPDATE seats SET place = 3 - place WHERE match_serial = (SELECT max(serial) FROM matches)"
    )


VIOLATION_INJECTORS = {
    roll_back_redis: {"check_no_lost_moves", "check_step_order"},
    archive_a_wrong_score: {"check_record_replay"},
    delete_archived_match: {"check_matches_archived"},
    rate_twice: {"check_ratings_applied_once"},
    start_unrequested_match: {"check_one_match_per_ticket"},
    delete_seat_reservation: {"check_no_double_seating"},
    leak_rival_hand: {"check_hidden_information"},
    expire_player_deadline: {"check_no_player_timeouts"},
    expire_bot_deadline: {"check_no_bot_timeouts"},
    suppress_turn_notice: {"check_turn_notices"},
    start_unpaired_tournament_match: {"check_rounds_paired_once"},
    alter_archived_tournament_result: {"check_results_counted_once"},
    persist_finished_match: {"check_no_leaks"},
}


async def test_checker_reports_each_injected_violation(tmp_path, postgres):
    deployment = Deployment(tmp_path, migrate_database(postgres.create_database()))
    async with AsyncExitStack() as clients:
        await deployment.start_redis()
        clients.push_async_callback(deployment.close)
        harness = CheckerHarness(deployment, await deployment.start_game(), clients)
        harness.worker = await deployment.start_worker(
            harness.game.address, workers=1, hard_workers=0, hint_workers=0
        )
        await harness.play_duel(mode=Mode.RANKED)
        assert harness.list_violations() == []

        for inject_violation, broken in VIOLATION_INJECTORS.items():
            before = harness.list_violations()
            await inject_violation(harness)
            named = {
                name for name, detail in harness.list_violations() if (name, detail) not in before
            }
            assert named >= broken, inject_violation.__name__

        late = [each for each in harness.list_violations() if each[0] == "check_no_player_timeouts"]
        save_violations(tmp_path, late, harness.chaos_history, read_archive(deployment))
        saved = json.loads((tmp_path / "violation-1.json").read_text())
        assert (len(saved["history"]), len(saved["records"]), len(saved["seats"])) == (2, 1, 2)


async def test_checker_names_only_the_error_on_which_a_client_gave_up(tmp_path, postgres):
    deployment = Deployment(tmp_path, migrate_database(postgres.create_database()))
    async with AsyncExitStack() as clients:
        await deployment.start_redis()
        clients.push_async_callback(deployment.close)
        harness = CheckerHarness(deployment, await deployment.start_game(), clients)
        players = [await harness.add_simulated_player(with_account=False) for _ in range(2)]
        match_id, seated = await start_match_for(deployment, *(each.client for each in players))
        to_act = seated[(await seated[0].view(match_id)).decision.seat]
        rival, quitter = sorted(players, key=lambda each: each.client is to_act)
        observation = harness.chaos_history.add_observation(match_id, quitter.id)
        with pytest.raises(ServiceError):
            await quitter.play(generate_id(), observation=observation)
        deployment.expire_deadline(match_id)
        await wait_until(lambda: deployment.read_snapshot(match_id)["seq"] > 1)
        await rival.client.resign(match_id)
        rival_observation = harness.chaos_history.add_observation(match_id, rival.id)
        rival_observation.resigned = True
        await rival.play(match_id, observation=rival_observation)
        await wait_until(lambda: not list_leaks(deployment, [harness.game]))

        ((name, detail),) = harness.list_violations()
        assert name == "check_no_abandoned_matches"
        assert detail.startswith(f"{match_id}: {quitter.id}")
        assert "there is no such match" in detail
        observation.failure = ""
        assert "check_no_lost_moves" in dict(harness.list_violations())


def test_every_match_check_has_a_violation_injector():
    assert {guarantee.__name__ for guarantee in MATCH_CHECKS} <= set().union(
        *VIOLATION_INJECTORS.values()
    )
