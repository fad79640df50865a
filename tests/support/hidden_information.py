"""A model of hidden information that is independent of the engine's views."""

import re

from google.protobuf.unknown_fields import UnknownFieldSet

from goldtower.v1 import game_pb2
from goldtower_engine import Game
from goldtower_sdk import enums
from goldtower_sdk.pieces import read_card


def shuffle_hidden_information(game, viewer, rng, keep=(), keep_decks=False):
    """Return a game that differs from `game` only in information hidden from `viewer`."""
    snapshot = game.snapshot()
    position = snapshot["position"]
    others = [player for seat, player in enumerate(position["players"]) if seat != viewer]
    tucks = [tuck for tuck in snapshot["tucked"] if tuck[2] != viewer and tuck[1] != "*"]
    tucked = [card for _, card, _ in tucks]
    card_piles = [tucked, *(player["hand"] for player in others)]
    item_piles = [player["items"] for player in others]
    if not keep_decks:
        card_piles.append(position["deck"])
        item_piles.append(position["item_deck"])

    kept = {str(thing) for thing in keep}
    for piles in (card_piles, item_piles):
        slots = [(pile, at) for pile in piles for at, card in enumerate(pile) if card not in kept]
        dealt = rng.sample([pile[at] for pile, at in slots], len(slots))
        for (pile, at), card in zip(slots, dealt, strict=True):
            pile[at] = card

    for cell, card, _ in tucks:
        position["lands"][str(cell)]["buried"].remove(card)
    for tuck, card in zip(tucks, tucked, strict=True):
        tuck[1] = card
        position["lands"][str(tuck[0])]["buried"].append(card)
    janken = snapshot["janken"]
    if janken and janken["first_throw"] and viewer != position["turn"]:
        janken["first_throw"] = rng.choice(["rock", "paper", "scissors"])
    return Game.from_snapshot(snapshot)


def find_cards_and_items(message):
    """Yield every card and item in `message`, from both typed fields and strings."""
    assert not UnknownFieldSet(message)
    if isinstance(message, game_pb2.Card):
        yield "wild" if read_card(message).is_wild else str(read_card(message))
        return
    for field, value in message.ListFields():
        values = value if field.is_repeated else [value]
        for each in value.values() if hasattr(value, "values") else values:
            if field.message_type:
                yield from find_cards_and_items(each)
            elif field.enum_type and field.enum_type.name == "Item":
                yield enums.ITEM.read(each).value
            elif isinstance(each, str):
                yield from re.findall(r"\b[FWEAN]\d\d?\b", each)


def compute_known_cards(record, seat):
    """Return, for each step, the cards and items that `seat` has held or seen so far."""
    known, history = set(), [None]
    for game, _ in record.replay():
        snapshot = game.snapshot()
        position = snapshot["position"]
        known |= {*position["players"][seat]["hand"], *position["players"][seat]["items"]}
        known |= {*snapshot["used_items"], *(snapshot["attack"] or [])}
        known |= {each["catapult"] for each in position["players"] if each["catapult"]}
        known |= {card for each in position["lands"].values() for card in each["meld"]}
        if any("*" in card for card in known) or any(t[1] == "*" for t in snapshot["tucked"]):
            known.add("wild")
        history.append(set(known))
    return history
