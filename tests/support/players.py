"""Scripted players."""

import asyncio
import secrets
from contextlib import aclosing
from dataclasses import replace
from random import Random

from argon2 import PasswordHasher

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.accounts_pb2 import Session
from goldtower_backend.lineup import Lineup, Mode, Player, generate_id
from goldtower_backend.lobby import LobbyStore, Queue, Ticket
from goldtower_backend.lobby.searches import join_queue
from goldtower_game.accounts.tokens import Identity, Tokens
from goldtower_game.admin import moderation
from goldtower_game.sql.database import Database
from goldtower_game.sql.players import register
from goldtower_sdk import ServiceError
from tests.support.deployment import SECRET
from tests.support.waiting import wait_until

PASSWORD = "correct horse"
# An Argon2 hash encodes its cost parameters, so the server verifies this one quickly.
QUICK_HASH = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1).hash(PASSWORD)


async def register_client(client):
    await client.register(f"Player {secrets.token_hex(4)}", PASSWORD)
    return client


async def store_account(deployment, player_id, name, password_hash):
    database = Database(deployment.database_url)
    stored = await database.write(register, player_id, name, password_hash, "")
    database.close()
    return stored


async def create_account_client(connect, deployment):
    """Return a client that has signed in to a new account with `PASSWORD`."""
    name = f"塔の主 Ab{secrets.token_hex(4)}"
    await store_account(deployment, generate_id(), name, QUICK_HASH)
    client = await connect(deployment.address)
    await client.sign_in(name, PASSWORD)
    return client


async def create_token_client(deployment, connect, address):
    """Return a client of a new account. Its token is issued locally, to skip password hashing."""
    player_id = generate_id()
    player = Player(player_id, f"Player {player_id[:8]}", guest=False)
    stored = await store_account(deployment, player.id, player.name, "unusable")
    tokens = Tokens([SECRET], access_seconds=3600).issue_session(
        Identity(player, stored.generation)
    )
    return await connect(
        address, Session(player=player.to_values(), access_token=tokens.access_token)
    )


async def create_bot_client(connect, deployment):
    """Return a client of a new bot account, with the token in its `bot_token` attribute."""
    client = await create_account_client(connect, deployment)
    client.bot_token = await client.become_bot(PASSWORD)
    return client


async def ban_player(deployment, client):
    store, database = deployment.create_store(), Database(deployment.database_url)
    await moderation.set_banned(store, database, client.session.player.id, True, only_id=True)
    database.close()
    await store.close()


async def add_ticket(lobby, ticket):
    call = replace(ticket, call_id=generate_id())
    await lobby.update([ticket.player.id], lambda state: join_queue(state, call))


async def start_match_for(deployment, *clients, mode=Mode.CASUAL):
    """Start a match without a matchmaker. Return its id, and `clients` in seat order."""
    store = deployment.create_store()
    lobby, queue = (
        LobbyStore(store),
        Queue(Mode.BOTS, len(clients)),
    )  # No matchmaker reads this queue.
    signed_in = [client.session.player for client in clients]
    players = [Player(p.id, p.name, p.guest, p.bot) for p in signed_in]
    lineup = Lineup(mode, tuple(players))
    for player in players:
        await add_ticket(lobby, Ticket(player, queue=queue, request_id=lineup.match_id))
    tickets, _ = await lobby.list_waiting(queue)
    assert await lobby.claim_table(tickets, lineup)
    await store.close()
    assert await clients[0].live_match() == lineup.match_id
    return lineup.match_id, await order_by_seat(lineup.match_id, clients)


async def start_duel(deployment, connect, address):
    return await start_match_for(deployment, await connect(address), await connect(address))


async def order_by_seat(match_id, clients):
    seats = {(await client.view(match_id)).game.seat: client for client in clients}
    return [seats[seat] for seat in sorted(seats)]


async def play_move(client, match_id, text=None):
    """Play `text`, or the first legal move."""
    view = await client.view(match_id)
    return await client.play(view, text or view.game.legal_moves[0])


async def play_moves(match_id, seated, moves, choose=lambda legal: legal[0]):
    """Play `moves` moves, each for the seat to act."""
    for _ in range(moves):
        client = seated[(await seated[0].view(match_id)).decision.seat]
        view = await client.view(match_id)
        await client.play(view, choose(view.game.legal_moves))


async def play_to_turn(match_id, seated, turn):
    """Play first legal moves until every seat has started its turn number `turn`."""
    begun = 0
    async with aclosing(seated[0].watch(match_id, from_start=True)) as updates:
        async for update in updates:
            begun += sum(event.HasField("turn_started") for event in update.step.events)
            if begun >= turn * len(seated):
                return
            if update.HasField("view"):
                await play_moves(match_id, seated, 1)


async def wait_for_hint(client, view):
    """Request a hint for `view`, retrying on HINT_NOT_READY."""

    async def request_hint():
        try:
            return await client.hint(view)
        except ServiceError as error:
            if error.reason != "HINT_NOT_READY":
                raise

    return await wait_until(request_hint)


async def play_to_end(client, match_id, on_step=None, think=None):
    """Play random moves until the match ends. Return every update since the deal."""
    rng, updates, answered = Random(0), [], set()
    async for update in client.watch(match_id, from_start=True):
        updates.append(update)
        view = update.view
        if on_step and update.HasField("step"):
            on_step(update.step)
        if view.game.legal_moves and view.decision.id not in answered:
            answered.add(view.decision.id)
            if think:
                await think()
            verb = rng.choice([*{legal.move.verb: 0 for legal in view.game.legal_moves}])
            moves = [legal for legal in view.game.legal_moves if legal.move.verb == verb]
            await client.play(view, rng.choice(moves))
    return updates


async def play_all_to_end(clients, match_id, on_step=None, think=None):
    return await asyncio.gather(*(play_to_end(each, match_id, on_step, think) for each in clients))


def extract_steps(updates):
    return [update.step for update in updates if update.HasField("step")]


def assert_complete_stream(updates):
    """Assert that `updates` has every step exactly once, in order, with no timeouts."""
    steps, last = extract_steps(updates), updates[-1].view
    assert [step.seq for step in steps] == list(range(1, last.seq + 1))
    assert {step.cause for step in steps} == {pb.CAUSE_DEAL, pb.CAUSE_MOVE}
    assert steps[-1].events[-1].game_ended.result == last.game.result
    assert last.game.result.places
