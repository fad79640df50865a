"""Creates tournaments, and finishes their rounds by resignation."""

import asyncio

from tests.support.players import create_token_client
from tests.support.waiting import wait_until


async def create_entered_tournament(deployment, connect, count, seats=2, rounds=2, **options):
    """Return a new tournament's id, and its `count` entrants. The first is the organiser."""
    clients = [
        await create_token_client(deployment, connect, deployment.address) for _ in range(count)
    ]
    tournament = await clients[0].create_tournament("Cup", seats, rounds, **options)
    await asyncio.gather(*(client.join_tournament(tournament.id) for client in clients))
    return tournament.id, clients


async def wait_for_tournament(client, tournament_id, predicate):
    """Poll the tournament until it satisfies `predicate`, and return it."""

    async def read_if_matching():
        tournament = await client.tournament(tournament_id)
        return predicate(tournament) and tournament

    return await wait_until(read_if_matching)


async def assert_listed_as_read(client, tournament_id):
    """Assert that a list, which reads a summary, agrees with the whole tournament. Return it."""
    expected = await client.tournament(tournament_id)
    listed = (await client.tournaments(finished=expected.finished)).tournaments
    for field in ("standings", "rounds"):
        expected.ClearField(field)
    assert [each for each in listed if each.id == tournament_id] == [expected]
    return expected


def list_table_clients(tournament, table, clients):
    by_id = {client.session.player.id: client for client in clients}
    return [by_id[tournament.standings[seat.standing].player.id] for seat in table.seats]


async def finish_table(tournament, table, clients):
    """End a table by resignations, so that its players are placed in the order of `clients`."""
    for loser in sorted(list_table_clients(tournament, table, clients), key=clients.index)[:0:-1]:
        await loser.resign(table.match_id)


async def finish_round(tournament_id, clients, number):
    tournament = await wait_for_tournament(
        clients[0], tournament_id, lambda each: each.round == number
    )
    for table in tournament.rounds[-1].tables:
        await finish_table(tournament, table, clients)
    return tournament


def find_standing(tournament, client):
    return next(each for each in tournament.standings if each.player.id == client.session.player.id)


def is_finished(tournament):
    return tournament.finished
