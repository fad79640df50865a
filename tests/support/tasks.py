"""Starts matches in which a bot task is pending."""

from goldtower_engine import HouseRules, Terrain

# Any first step earns the goal, so a match is two moves long: a roll, and a direction.
SPRINT_RULES = HouseRules(start_money=1000, goal_money=1001, board=(Terrain.TOWER,) * 8)


async def start_match_with_bot_to_act(client, level, rules=SPRINT_RULES):
    """Return the id of a new match in which the bot has the first seat."""
    while True:
        match_id = await client.start_bot_match([level], rules)
        if (await client.view(match_id)).game.seat == 1:
            return match_id
        await client.resign(match_id)
