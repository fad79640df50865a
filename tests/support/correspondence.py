"""Starts correspondence matches (with a clock in days), and reads their notices."""

from contextlib import aclosing

from goldtower.v1 import notices_pb2 as pb
from tests.support.players import create_token_client, order_by_seat
from tests.support.waiting import wait_for_item, wait_until

YOUR_TURN, TIME_SHORT = pb.NOTICE_KIND_YOUR_TURN, pb.NOTICE_KIND_TIME_SHORT
BEGAN, ENDED, DROPPED = (
    pb.NOTICE_KIND_MATCH_BEGAN,
    pb.NOTICE_KIND_MATCH_ENDED,
    pb.NOTICE_KIND_DROPPED,
)
INVITED, REMATCH, DECLINED = pb.NOTICE_KIND_INVITED, pb.NOTICE_KIND_REMATCH, pb.NOTICE_KIND_DECLINED


async def create_accounts(deployment, connect, count=2):
    address = deployment.address
    return [await create_token_client(deployment, connect, address) for _ in range(count)]


async def start_day_match(*clients, turn_days=14, **options):
    """Return the new match's id, and `clients` in seat order."""
    room = await clients[0].create_room(len(clients), turn_days=turn_days, **options)
    for client in clients[1:]:
        room = await client.join_room(room.code)
    return room.match_id, await order_by_seat(room.match_id, clients)


async def play_turn(client, match_id):
    """Play the first legal move until it is another seat's turn."""
    while (view := await client.view(match_id)).game.legal_moves:
        await client.play(view, view.game.legal_moves[0])


async def start_match_with_turn(client, rival, **options):
    """Return the id of a new correspondence match in which `client` is to act."""
    match_id, _ = await start_day_match(client, rival, **options)
    await play_turn(rival, match_id)
    return match_id


async def wait_for_notice(client, kind, match_id):
    async with aclosing(client.inbox()) as inbox:
        return await wait_for_item(
            inbox, lambda each: (each.kind, each.match_id) == (kind, match_id)
        )


async def read_open_notices(client):
    async with aclosing(client.watch_inbox()) as inbox:
        return await anext(inbox)


async def read_open_notice_kinds(client):
    return [each.kind for each in await read_open_notices(client)]


async def wait_for_notice_kinds(client, expected):
    async def has_expected_kinds():
        return await read_open_notice_kinds(client) == expected

    await wait_until(has_expected_kinds)
