import base64
import json
from collections import Counter

from goldtower.v1 import game_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import Session
from goldtower_engine import Record
from tests.support.hidden_information import compute_known_cards, find_cards_and_items
from tests.support.players import play_all_to_end, play_move, play_moves, start_match_for
from tests.support.positions import GRASS, GameFixture, build_land, build_player
from tests.support.waiting import assert_rpc_error, wait_for_item, wait_until


async def test_updates_contain_no_hidden_card_or_seed(shared_deployment, connect):
    match_id, seated = await start_match_for(
        shared_deployment, *[await connect(shared_deployment.address) for _ in range(3)]
    )
    updates_by_seat = await play_all_to_end(seated, match_id)
    record = Record.parse(await seated[0].record(match_id))
    seed = record.extras["seed"]

    for seat, updates in enumerate(updates_by_seat):
        known = compute_known_cards(record, seat)
        assert set(find_cards_and_items(updates[0].step)) == set(
            record.position["players"][seat]["hand"]
        )
        for update in updates:
            seq = int(update.cursor.partition("-")[0])
            assert set(find_cards_and_items(update)) <= known[seq]
            if not update.view.game.HasField("result"):
                assert seed.encode() not in update.SerializeToString()
                assert bytes.fromhex(seed) not in update.SerializeToString()


async def test_live_history_is_filtered_and_record_is_rejected(shared_deployment, connect):
    *clients, stranger = [await connect(shared_deployment.address) for _ in range(3)]
    match_id, seated = await start_match_for(shared_deployment, *clients)
    await play_moves(match_id, seated, 20)  # They only walk and pass, so every card stays hidden.
    hand = shared_deployment.read_snapshot(match_id)["game"]["position"]["players"][0]

    history, named = seated[0].watch(match_id, from_start=True), Counter()
    for _ in range(21):
        named.update(find_cards_and_items(update := await anext(history)))
    assert set(named) == {*hand["hand"], *hand["items"]}
    assert (update.view.seq, update.view.seed) == (21, "")

    spectator = stranger.watch(match_id, from_start=True, spectate=True)
    for _ in range(21):
        assert list(find_cards_and_items(update := await anext(spectator))) == []
    assert (update.view.seq, update.view.seed) == (21, "")

    for asker in (seated[0], stranger):
        async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_NOT_OVER"):
            await asker.record(match_id)
    for peek in (stranger.view, lambda id_: anext(stranger.watch(id_))):
        async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
            await peek(match_id)


async def test_rival_cannot_probe_for_a_secret_throw(shared_deployment, connect):
    match_id, (p0, p1) = await start_match_for(
        shared_deployment, *[await connect(shared_deployment.address) for _ in range(2)]
    )
    table = GameFixture(build_player(items="janken"), lands={GRASS: build_land(1, "F2")}).play(
        "use janken @2"
    )
    shared_deployment.set_match_state(match_id, table.game)
    asked = await p0.view(match_id)
    await p0.play(asked, "throw paper")

    refusals = set()
    for guess in ("throw rock", "throw paper", "throw scissors", "nonsense"):
        async with assert_rpc_error("ABORTED", "STALE_DECISION") as caught:
            await p1.play(asked, guess)
        refusals.add((str(caught.value), *caught.value.metadata))
    assert len(refusals) == 1

    update = await anext(p1.watch(match_id, cursor=asked.cursor))
    assert update.step.events[0].threw.throw == update.view.game.janken.own_throw == 0
    assert (await p0.view(match_id)).game.janken.own_throw == game_pb2.THROW_PAPER


async def test_landmark_stop_does_not_reveal_the_hand(shared_deployment, connect):
    seen, choices = [], []
    for hand in ("F16 W16", "F1 W3"):
        match_id, (p0, p1) = await start_match_for(
            shared_deployment, *[await connect(shared_deployment.address) for _ in range(2)]
        )
        walker = build_player(hand, cell=23, effects="one-step")
        shared_deployment.set_match_state(
            match_id,
            GameFixture(walker, lands={GRASS: build_land(0, "A15 N15")}, deck="E7 E1").game,
        )
        updates = p1.watch(match_id)
        await anext(updates)
        await play_move(p0, match_id, "roll")
        stop = await wait_for_item(updates, lambda update: update.HasField("step"))
        choices.append(len((await p0.view(match_id)).game.legal_moves))
        await play_move(p0, match_id, "pass")
        after = await wait_for_item(updates, lambda update: update.HasField("step"))
        seen.append((stop.step, stop.view.game, after.step, after.view.game))
    assert choices == [2, 1]
    assert seen[0] == seen[1]


async def test_bot_task_has_no_secret_and_a_single_seat_credential(isolated_deployment, connect):
    game = await isolated_deployment.start_game_in_process()
    client, other = await connect(game.address), await connect(game.address)
    match_id = await client.start_bot_match()
    while (await client.view(match_id)).game.legal_moves:
        await play_move(client, match_id)
    queued, *_ = await wait_until(isolated_deployment.list_tasks)
    turn = queued["arguments"]

    assert set(turn) == {"match_id", "seat", "decision_id", "credential"}
    assert turn["credential"] not in json.dumps(queued["headers"])
    claims = json.loads(base64.urlsafe_b64decode(turn["credential"].split(".")[1] + "=="))
    assert set(claims) == {"match", "seat", "aud", "exp"}

    bot = await connect(game.address, Session(access_token=turn["credential"]))
    while (view := await bot.view(match_id)).game.legal_moves:
        await play_move(bot, match_id)
    assert view.game.seat == turn["seat"] != view.decision.seat
    assert view.seats[turn["seat"]].bot == pb.BOT_LEVEL_NORMAL
    async with assert_rpc_error("FAILED_PRECONDITION", "NOT_YOUR_TURN"):
        await bot.play(view, "roll")
    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await bot.view(await other.start_bot_match())
    for forbidden_call in (bot.start_bot_match(), bot.resign(match_id)):
        async with assert_rpc_error("PERMISSION_DENIED", "PLAYERS_ONLY"):
            await forbidden_call
