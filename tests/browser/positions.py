"""A mid-game position for each phase, with seat 0 to act."""

from tests.support.players import start_match_for
from tests.support.positions import GameFixture, build_land, build_player

HAND = "F3 W3 E3 F4 F5 W6 A9 N9 W12 E15 A16"
LANDS = {
    1: build_land(0, "E2 A2"),
    2: build_land(1, "N4 N5", buried="F1"),
    5: build_land(2, "A1"),
    7: build_land(1, "F8 W8", lock="pair"),
    9: build_land(3, "E9 E10 E11 E12 E13 E14", buried="W1 W2"),
    13: build_land(0, "N13"),
    18: build_land(2, "F11 W11 A11"),
    21: build_land(3, "A4 A5 A6 A7", buried="N1"),
}


def build_busy_table(
    *moves, seats=4, cell=0, hand=HAND, items="god-hand janken nitro wild", **player_options
):
    rivals = [
        build_player("F13 F14 F15 N16", money=3400, cell=11, effects="tribute", catapult="N2"),
        build_player("W14 W15", money=1900, cell=16, direction="ccw"),
        build_player("N7 N8 N10", items="snack", money=2600, cell=16, effects="paralysis"),
    ]
    lands = {at: each | {"owner": each["owner"] % seats} for at, each in LANDS.items()}
    walker = build_player(hand, items, money=2800, cell=cell, **player_options)
    return GameFixture(
        walker, *rivals[: seats - 1], lands=lands, blessed=18, item_deck="toys"
    ).play(*moves)


PHASES = {
    "start": lambda: build_busy_table(),
    "direction": lambda: build_busy_table("roll =4", direction=None),
    "claim": lambda: build_busy_table("roll =4"),
    "own-land": lambda: build_busy_table("roll =1"),
    "landmark": lambda: build_busy_table("roll =2", cell=6),
    "toll": lambda: build_busy_table("roll =2"),
    "battle": lambda: build_busy_table("roll =2", "attack F3 W3 E3", "replace @2 F13 F14 F15"),
    "catapult": lambda: build_busy_table("roll =3", "pass", catapult="E1"),
    "janken": lambda: build_busy_table("use janken @9"),
}


async def start_match_at_position(
    table, deployment, connect, names=("North", "みなみ", "East", "West")
):
    """Start a match in the position `table`. Return its id, and its clients in seat order."""
    clients = [await connect(deployment.address) for _ in table.cash]
    for client, name in zip(clients, names, strict=False):
        await client.sign_in_as_guest(name)
    match_id, by_seat = await start_match_for(deployment, *clients)
    deployment.set_match_state(match_id, table.game)
    return match_id, by_seat
