import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower_engine import MeldKind, Record, parse_card
from goldtower_sdk import read_view
from goldtower_sdk.pieces import read_cards
from tests.support import raw
from tests.support.players import play_all_to_end, start_duel
from tests.support.waiting import assert_rpc_error


async def test_replay_pages_have_every_position_and_hand(shared_deployment, connect):
    match_id, seated = await start_duel(shared_deployment, connect, shared_deployment.address)
    async with assert_rpc_error("FAILED_PRECONDITION", "MATCH_NOT_OVER"):
        await anext(seated[0].replay(match_id))
    await play_all_to_end(seated, match_id)

    record = Record.parse(await seated[0].record(match_id))
    frames = [frame async for frame in seated[0].replay(match_id)]
    for index, (frame, (game, events)) in enumerate(zip(frames, record.replay(), strict=True)):
        assert (frame.moves_played, len(frame.events)) == (index, len(events))
        assert read_view(frame.game) == game.view(None)
        assert [read_cards(hand.cards) for hand in frame.hands] == [
            game.view(seat).hand for seat in (0, 1)
        ]

    request = pb.GetReplayRequest(match_id=match_id, page=pb.Page(size=2, cursor="3"))
    page = await raw.call_rpc(seated[0], request)
    assert ([*page.frames], page.next_cursor, page.frame_count) == (frames[3:5], "5", len(frames))
    assert [frame async for frame in seated[0].replay(match_id, start=len(frames))] == []


async def test_replay_is_private_and_rate_limited(shared_deployment, connect):
    host, guest, outsider = [await connect(shared_deployment.address) for _ in range(3)]
    await guest.join_room(code := (await host.create_room(2)).code)
    await host.resign(match_id := await host.start_room(code))
    async with assert_rpc_error("PERMISSION_DENIED", "NOT_IN_MATCH"):
        await anext(outsider.replay(match_id))
    async with assert_rpc_error("RESOURCE_EXHAUSTED", "LIMIT_REACHED", "120 a minute"):
        for _ in range(241):  # Enough even if the minute's window restarts once.
            await raw.call_rpc(host, pb.GetReplayRequest(match_id=match_id, page=pb.Page(size=1)))


@pytest.mark.parametrize(
    ("cards", "expected"), [("F3 *", ["pair", "run2"]), ("F3 W9", []), ("", [])]
)
async def test_meld_kinds_are_named_without_a_match(shared_deployment, connect, cards, expected):
    client = await connect(shared_deployment.address)
    assert await client.meld_kinds(map(parse_card, cards.split())) == [*map(MeldKind, expected)]
