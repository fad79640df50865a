"""Workloads. Each starts a match by a different entry point, and plays it."""

import asyncio
from contextlib import aclosing

from goldtower_engine import HouseRules
from goldtower_sdk import ServiceError
from tests.chaos.simulated_players import suppress_reasons
from tests.chaos.tabs import Tab

SHORT_RULES = HouseRules(start_money=2000, goal_money=2400)
BOT_LEVELS = ("random", "easy", "normal", "hard")


async def play_bot_match(players, stop_event):
    (player,) = players
    bots = player.rng.choices(BOT_LEVELS, k=player.rng.choice((1, 1, 2, 3)))
    await player.play(await player.client.start_bot_match(bots, SHORT_RULES))


async def play_casual_match(players, stop_event):
    (player,) = players
    if match_id := await player.search(player.rng.choice((2, 2, 2, 3)), False, stop_event):
        await player.play(match_id, player.choose_resign_seq())


async def play_browser_match(players, stop_event):
    (player,) = players
    if match_id := await player.search(2, False, stop_event):
        await Tab(player, match_id, player.choose_resign_seq()).play(player.gateways)


async def play_ranked_match(players, stop_event):
    (player,) = players
    if match_id := await player.search(2, True, stop_event):
        await player.play(match_id, player.choose_resign_seq())


async def play_room_match(players, stop_event):
    host, guest = players
    while True:
        # After a blackout the members are absent, so retry with a new room.
        with suppress_reasons("ROOM_NOT_FOUND", "NOT_IN_ROOM", "TOO_FEW_PLAYERS"):
            code = (await host.client.create_room(2, SHORT_RULES)).code
            await guest.client.join_room(code)
            match_id = await host.client.start_room(code)
            break
    await asyncio.gather(host.play(match_id), guest.play(match_id))


async def play_open_room_match(players, stop_event):
    """Wait in a listed room during a bot match. In a blackout, the offer and room expire."""
    host, guest = players
    bot_match = await host.client.start_bot_match(["random"], SHORT_RULES)
    code = (await host.client.create_room(2, SHORT_RULES, listed=True, ask_first=True)).code
    await guest.client.join_room(code)

    async def wait(client):
        with suppress_reasons("NOT_IN_ROOM", "OFFER_MISSED", "ROOM_NOT_FOUND"):
            async with aclosing(client.watch_room(code)) as rooms:
                async for room in rooms:
                    if room.offer.needs_answer:
                        await client.answer_offer(room.offer.id)
                    elif len(room.members) == 1:
                        break
        return await client.leave_room(code)

    for_host, for_guest = await asyncio.gather(wait(host.client), wait(guest.client))
    plays = [host.play(for_host or bot_match)] + ([guest.play(for_guest)] if for_guest else [])
    await asyncio.gather(*plays)


async def play_challenge(players, stop_event):
    """Play a rated challenge. In 30% of runs, a withdrawal races the acceptance."""
    host, rival = players[0].rng.sample(players, 2)
    room = None
    with suppress_reasons("LIMIT_REACHED"):
        room = await host.client.create_room(2, rated=True, invite=rival.client.session.player.name)
    code = (room or await host.client.create_room(2, rated=True, listed=True)).code

    async def accept():
        with suppress_reasons("INVITATION_ENDED"):
            await rival.client.join_room(code)

    withdraws = [host.client.withdraw_invitation(code, rival.id)] if host.rng.random() < 0.3 else []
    await asyncio.gather(accept(), *withdraws)
    found = [await player.client.leave_room(code) for player in players]
    if found[0] != found[1]:
        host.chaos_history.unexpected_errors.append(f"a challenge gave its two players {found}")
    await asyncio.gather(
        *(p.play(id_, p.choose_resign_seq()) for p, id_ in zip(players, found, strict=True) if id_)
    )


async def play_from_two_queues(players, stop_event):
    """Search in two queues during a bot match, and decline 20% of the offers."""
    (player,), answered = players, set()
    client, bot_match = player.client, await player.client.start_bot_match(["random"], SHORT_RULES)

    async def answer(offer_id):
        with suppress_reasons("OFFER_MISSED"):
            await client.answer_offer(offer_id, accept=player.rng.random() < 0.8)

    async def search(seats):
        def on_progress(progress):
            if progress.offer.needs_answer and progress.offer.id not in answered:
                answered.add(progress.offer.id)
                answers.create_task(answer(progress.offer.id))

        # A search that reaches the server late may find its player seated by the other queue.
        with suppress_reasons(
            "SEARCH_REPLACED", "SEARCH_CANCELLED", "OFFER_MISSED", "ALREADY_IN_MATCH"
        ):
            return await client.find_match(seats, ask_first=True, on_progress=on_progress)

    async with asyncio.TaskGroup() as answers:
        searches = asyncio.gather(search(2), search(3))
        while not searches.done() and not stop_event.is_set():
            await asyncio.wait([searches], timeout=0.5)
        cancelled = await client.cancel_search()
        match_id = next(filter(None, await searches), cancelled)
    await player.play(match_id or bot_match, player.choose_resign_seq())


async def play_day_match(players, stop_event):
    host, friend = players
    code = (await host.client.create_room(2, SHORT_RULES, turn_days=14)).code
    match_id = (await friend.client.join_room(code)).match_id
    await asyncio.gather(*(p.play_over_days(match_id, p.rng.randrange(2, 60)) for p in players))


async def play_ladder_matches(players, stop_event):
    """Play up to three concurrent ladder matches as a bot account."""
    (bot_client,) = players
    async with asyncio.TaskGroup() as matches:
        for _ in range(bot_client.rng.randint(1, 3)):
            if match_id := await bot_client.search(2, True, stop_event):
                matches.create_task(bot_client.play(match_id, bot_client.rng.randrange(2, 60)))


async def play_tournament(players, stop_event):
    """Play two rounds, live or by correspondence, and record every tournament update."""
    rng, chaos_history = players[0].rng, players[0].chaos_history
    made = await rng.choice(players).client.create_tournament(
        "Cup", rng.choice((2, 2, 3)), 2, rules=SHORT_RULES, turn_days=rng.choice((None, None, 14))
    )
    await asyncio.gather(*(player.client.join_tournament(made.id) for player in players))
    shown = chaos_history.tournaments.setdefault(made.id, [])

    async def follow(player):
        played = set()
        async for tournament in player.client.watch_tournament(made.id):
            shown.append(tournament)
            for table in (table for each in tournament.rounds for table in each.tables):
                seated = [tournament.standings[seat.standing].player.id for seat in table.seats]
                if player.id in seated and table.match_id not in played:
                    played.add(table.match_id)
                    await player.play(table.match_id, rng.randrange(2, 30))

    organiser = next(player for player in players if player.id == made.organiser.id)
    await asyncio.gather(organiser.client.start_tournament(made.id), *map(follow, players))


async def spectate_match(players, stop_event):
    (player,) = players
    if matches := (await player.client.public_matches()).matches:
        await player.spectate_match(player.rng.choice(matches).match_id)
    await asyncio.sleep(0.5)


# (workload, player count) pairs.
WORKLOAD_MIX = (
    *[(play_bot_match, 1)] * 2,
    *[(play_casual_match, 1)] * 2,
    *[(play_browser_match, 1)] * 2,
    *[(play_ranked_match, 1)] * 4,
    (play_room_match, 2),
    (play_open_room_match, 2),
    (play_challenge, 2),
    (play_from_two_queues, 1),
    (play_day_match, 2),
    (play_ladder_matches, 1),
    (play_tournament, 5),
    (spectate_match, 1),
)


ACCOUNT_WORKLOADS = (
    play_ranked_match,
    play_challenge,
    play_day_match,
    play_ladder_matches,
    play_tournament,
)


async def repeat_workload(workload, players, stop_event):
    while not stop_event.is_set():
        try:
            await workload(players, stop_event)
        except ServiceError as error:
            players[0].chaos_history.unexpected_errors.append(
                f"{workload.__name__}: {error.reason} {error}"
            )
            return
