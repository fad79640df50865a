"""Data stored by release 0.1.0 loads without loss. `0.1.0/write.py` made the fixtures."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from google.protobuf.json_format import MessageToDict, ParseDict

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.stack.data_directory import DATABASE_FILE
from goldtower_engine import Record
from goldtower_engine.records.verification import verify_record
from tests.support.players import PASSWORD, order_by_seat, play_moves

FILES = Path(__file__).with_name("0.1.0")
RECORDED_REPLIES = json.loads((FILES / "answers.json").read_text())


def load_fixtures(deployment):
    deployment.namespace = "released"
    for line in (FILES / "redis.jsonl").read_text().splitlines():
        name, *parts = json.loads(line)
        deployment.redis.execute_command(name, *(str(part).encode("latin-1") for part in parts))
    with closing(sqlite3.connect(deployment.directory / DATABASE_FILE)) as database:
        database.executescript((FILES / "sqlite.sql").read_text())


def strip_added_fields(answer):
    """Return the JSON values `answer` without the fields added after 0.1.0."""
    if isinstance(answer, dict):
        added = (
            {"kind"} if "name" in answer else {"version", "rated", "freeSeats", "state", "standing"}
        )
        return {
            name: strip_added_fields(value) for name, value in answer.items() if name not in added
        }
    return [strip_added_fields(each) for each in answer] if isinstance(answer, list) else answer


def strip_time_left(update):
    update.view.decision.ClearField("time_left")
    return strip_added_fields(MessageToDict(update))


async def test_accounts_archive_room_and_live_match_are_preserved(isolated_deployment, connect):
    load_fixtures(isolated_deployment)
    game = await isolated_deployment.start_game_in_process()
    north, south, host = clients = [await connect(game.address) for _ in range(3)]
    for client, name in zip(clients, ("北", "South", "Host"), strict=True):
        await client.sign_in(name, PASSWORD)

    archived = RECORDED_REPLIES["summary"]["matchId"]
    assert (
        strip_added_fields(MessageToDict(await north.summary(archived)))
        == RECORDED_REPLIES["summary"]
    )
    assert (
        strip_added_fields(json.loads(await north.record(archived))) == RECORDED_REPLIES["record"]
    )
    assert MessageToDict(await north.profile()) == RECORDED_REPLIES["profile"]
    assert strip_added_fields(MessageToDict(await host.room())) == RECORDED_REPLIES["room"]

    live = await north.live_match()
    assert [each.match_id for each in (await host.public_matches()).matches] == [live]
    recorded_updates = [
        ParseDict(update, pb.WatchResponse()) for update in RECORDED_REPLIES["updates"]
    ]
    history = north.watch(live, cursor=recorded_updates[0].cursor)
    for update in recorded_updates[1:]:
        assert strip_time_left(await anext(history)) == strip_time_left(update)

    seated, (seat, decision_id, text) = (
        await order_by_seat(live, [north, south]),
        RECORDED_REPLIES["last_move"],
    )
    answered = pb.View(match_id=live, decision={"id": decision_id})
    assert await seated[seat].play(answered, text) == len(recorded_updates)
    # The pending decision's id is not a cursor, and a retry of its move must still succeed.
    mover = seated[(await north.view(live)).decision.seat]
    pending = await mover.view(live)
    for _ in range(2):
        assert await mover.play(pending, pending.game.legal_moves[0]) == len(recorded_updates) + 1
    await play_moves(live, seated, 20)
    await south.resign(live)
    verify_record(Record.parse(await north.record(live)), recorded_updates[-1].view.seed_hash)
    await north.summary(live)
    assert (await north.profile()).rating.matches == 2
