"""Small positions, set up and played in move text."""

import json
from random import Random

from goldtower_engine import Game, HouseRules, RandomChance, Record
from goldtower_engine.cards import NUMBER_CARDS
from goldtower_engine.records.outcomes import parse_line

GRASS, CATAPULT, REVERSED, LOCKED = 2, 3, 5, 7


def build_player(hand="", items="", effects="", money=2000, cell=0, direction="cw", catapult=None):
    return {
        "money": money,
        "cell": cell,
        "direction": direction,
        "hand": hand.split(),
        "items": items.split(),
        "catapult": catapult,
        "effects": effects.split(),
    }


def build_land(owner, meld, buried="", lock=None):
    return {"owner": owner, "meld": meld.split(), "buried": buried.split(), "lock": lock}


def build_record_json(
    *players, lands=None, deck=None, item_deck="", blessed=None, moves=(), **rules
):
    """Return a record as JSON values. `deck` defaults to all cards not otherwise placed."""
    players = [*players, *(build_player() for _ in range(2 - len(players)))]
    position = {
        "turn": 0,
        "blessed": blessed,
        "item_deck": item_deck.split(),
        "players": players,
        "lands": {str(cell): each for cell, each in (lands or {}).items()},
    }
    position_json = json.dumps(position)
    rest = [str(card) for card in NUMBER_CARDS if f'"{card}"' not in position_json]
    position["deck"] = rest if deck is None else deck.split()
    return {"format": 1, "rules": rules, "position": position, "moves": list(moves)}


class GameFixture:
    def __init__(self, *players, **position):
        self.game = Record.parse(json.dumps(build_record_json(*players, **position))).start()
        self.events = []

    def play(self, *lines):
        for line in lines:
            self.events = self.game.play(*parse_line(line))
        return self

    @property
    def legal(self):
        return {str(move) for move in self.game.legal_moves()}

    @property
    def waiting(self):
        return self.game.to_act, self.game.phase

    @property
    def cash(self):
        return [each["money"] for each in self.game.position()["players"]]

    def get_player(self, seat):
        return self.game.position()["players"][seat]

    def get_land(self, cell):
        return self.game.position()["lands"][str(cell)]


def build_arrival(cell, on=None, hand="", items="", effects="", owner_hand="", **position):
    """Return a game in which p0 has just stopped on `cell`, which has the land `on`."""
    walker = build_player(hand, items, effects, cell=cell - 1)
    lands = {cell: on} if on else {}
    return GameFixture(walker, build_player(owner_hand), lands=lands, **position).play("roll =1")


def choose_random_move(game, rng):
    """Choose a verb first and then a move, so that 200 melds do not outweigh `pass`."""
    moves = game.legal_moves()
    verb = rng.choice(sorted({move.verb for move in moves}))
    return rng.choice([move for move in moves if move.verb is verb])


def play_random_game(seed, seats=2, rules=None):
    """Yield (game, move) before each random move, and (game, None) at the end."""
    rng = Random(seed)
    chance = RandomChance(rng)
    game = Game.deal(seats, chance, rules or HouseRules())
    while game.result is None:
        move = choose_random_move(game, rng)
        yield game, move
        game.play(move, chance)
    yield game, None
