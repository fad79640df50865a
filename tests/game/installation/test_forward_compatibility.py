"""Data stored by a newer version is neither modified nor deleted."""

import json
import sqlite3
from contextlib import closing

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.rooms_pb2 import JoinRoomRequest
from goldtower_backend.lineup import Lineup, Mode, Player
from goldtower_cli.stack.data_directory import DATABASE_FILE
from goldtower_game.matches.sweeper import ATTEMPTS_UNTIL_ABORT
from tests.support import raw
from tests.support.players import start_duel
from tests.support.waiting import assert_rpc_error, wait_until


def add_unknown_item(snapshot):
    snapshot["game"]["position"]["item_deck"][0] = "teleport"
    return snapshot


NEWER_SNAPSHOTS = {
    "format": lambda snapshot: snapshot | {"format": 99},
    "engine's format": lambda snapshot: snapshot | {"game": snapshot["game"] | {"format": 99}},
    "rules": lambda snapshot: snapshot | {"game": snapshot["game"] | {"rules": {"version": 99}}},
    "rule": lambda snapshot: snapshot | {"game": snapshot["game"] | {"rules": {"teams": True}}},
    "item": add_unknown_item,
    "mode": lambda snapshot: snapshot | {"mode": "league"},
}


@pytest.mark.parametrize("later", NEWER_SNAPSHOTS.values(), ids=NEWER_SNAPSHOTS)
async def test_newer_format_match_is_never_aborted_by_sweeps(shared_deployment, connect, later):
    match_id, (p0, _) = await start_duel(shared_deployment, connect, shared_deployment.address)
    shared_deployment.rewrite_snapshot(match_id, later)
    stored = shared_deployment.read_match_fields(match_id)
    await wait_until(
        lambda: (
            shared_deployment.mark_due(match_id)
            or shared_deployment.count_sweeps(match_id) > ATTEMPTS_UNTIL_ABORT + 1
        )
    )
    async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN"):
        await raw.call_rpc(p0, pb.GetViewRequest(match_id=match_id))
    assert shared_deployment.read_match_fields(match_id) == stored
    assert shared_deployment.is_reserved(p0.session.player.id)


@pytest.mark.parametrize("has_ended", [False, True])
async def test_corrupt_game_is_aborted(isolated_deployment, connect, has_ended):
    game = await isolated_deployment.start_game()
    match_id, (p0, p1) = await start_duel(isolated_deployment, connect, game.address)
    isolated_deployment.error_logs.allow(match_id=match_id)
    with closing(sqlite3.connect(isolated_deployment.directory / DATABASE_FILE)) as database:
        database.execute("BEGIN IMMEDIATE")  # So that an ended one is still due.
        if has_ended:
            await p0.resign(match_id)
        isolated_deployment.rewrite_snapshot(
            match_id, lambda each: each | {"game": each["game"] | {"to_act": 9}}
        )
        await wait_until(
            lambda: (
                isolated_deployment.mark_due(match_id)
                or b"aborted" in isolated_deployment.read_match_fields(match_id)
            )
        )
    assert await p1.live_match() is None


async def test_newer_format_claims_are_kept_while_others_are_processed(isolated_deployment):
    lineups = [Lineup(Mode.CASUAL, (Player("a", "A"), Player("b", "B"))) for _ in range(4)]
    texts = [
        json.dumps(json.loads(lineup.to_json()) | change)
        for lineup, change in zip(lineups, [{"format": 99}, {"mode": "league"}, {}], strict=False)
    ]
    for lineup, text in zip(lineups, [*texts, "{"], strict=True):
        isolated_deployment.add_claim(lineup.match_id, text)
    isolated_deployment.error_logs.allow(match_id=lineups[3].match_id)
    await isolated_deployment.start_game_in_process()
    await wait_until(lambda: len(isolated_deployment.list_claims()) <= 2)
    assert isolated_deployment.list_claims() == {lineups[0].match_id, lineups[1].match_id}
    assert isolated_deployment.list_match_ids() == {lineups[2].match_id}


@pytest.mark.parametrize("change", [{"format": 99}, {"bots": ["grandmaster"]}])
async def test_newer_format_room_is_not_overwritten(shared_deployment, connect, change):
    host, friend = (
        await connect(shared_deployment.address),
        await connect(shared_deployment.address),
    )
    code = (await host.create_room()).code
    with shared_deployment.edit_room(code) as room:
        room |= change
    async with assert_rpc_error("UNAVAILABLE", "TRY_AGAIN"):
        await raw.call_rpc(friend, JoinRoomRequest(code=code))
    with shared_deployment.edit_room(code) as after:
        assert after == room


async def test_newer_format_ticket_is_kept_while_others_are_paired(isolated_deployment, connect):
    isolated_deployment.add_ticket('{"format": 99}')
    game, _ = (
        await isolated_deployment.start_game_in_process(bot_fill_seconds=0.1),
        await isolated_deployment.start_matchmaker_in_process(),
    )
    assert await (await connect(game.address)).find_match()
    assert isolated_deployment.count_tickets() == 1


async def test_ended_match_is_kept_for_an_unknown_consumer(isolated_deployment, connect):
    game = await isolated_deployment.start_game(keep_finished_seconds=0.05)
    match_id, (p0, _) = await start_duel(isolated_deployment, connect, game.address)
    with closing(sqlite3.connect(isolated_deployment.directory / DATABASE_FILE)) as database:
        database.execute("BEGIN IMMEDIATE")  # The archive waits, and the lobby does not.
        await p0.resign(match_id)
        await wait_until(
            lambda: isolated_deployment.read_match_fields(match_id)[b"pending"] == b"archive"
        )
        assert not isolated_deployment.is_reserved(p0.session.player.id)
        isolated_deployment.add_consumer(match_id, "tournaments")
    await wait_until(
        lambda: isolated_deployment.read_match_fields(match_id)[b"pending"] == b"tournaments"
    )
    assert await p0.summary(match_id)
    assert isolated_deployment.read_match_ttls(match_id) == {-1}
