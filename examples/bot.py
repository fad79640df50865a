"""A small bot: it uses every item, and lays its biggest meld. Usage: bot.py [ADDRESS]"""

import asyncio
import sys

from goldtower_sdk import Client, ServiceError


async def main(address: str = "127.0.0.1:50051") -> None:
    async with Client(address) as client:
        await client.sign_in_as_guest("Example bot")
        match_id = await client.start_bot_match()  # Or, to meet people: client.find_match()
        async for view in client.decisions(match_id):
            best = max(view.game.legal_moves, key=lambda legal: (legal.meld_kind, legal.move.item))
            try:
                await client.play(view, best)
            except ServiceError as error:
                if error.reason != "STALE_DECISION":  # A time-out or a resignation came first.
                    raise
        game = (await client.view(match_id)).game
        print(f"Place {game.result.places[game.seat]}, score {game.result.scores[game.seat]}")


asyncio.run(main(*sys.argv[1:]))
