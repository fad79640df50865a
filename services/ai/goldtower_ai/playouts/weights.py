"""The weights of the playout policy, which self-play tunes."""

import json
from functools import cache
from importlib.resources import files
from typing import Final, final

from goldtower_engine.items import Item
from goldtower_engine.versions import VERSIONS

# The items that the weights and the network were trained with. Newer items get default weights.
TRAINED_ITEMS: Final = sorted(set(VERSIONS[1].items))
UNTUNED_NOW: Final = 0.5
UNTUNED_EACH_LAP: Final = -0.2

type WeightLists = dict[str, list[float]]


@final
class Weights:
    """Policy weights. Odds are log-odds, values are hundreds of mos, and lists are by meld rank."""

    def __init__(self, lists: WeightLists) -> None:
        # The expected number of remaining visits.
        self.pass_offset, self.goal_horizon = lists["visits"]
        # The odds that a meld holds its land against a visitor, or wins a battle.
        self.holds = lists["holds"]
        self.holds_locked = lists["holds_locked"]
        self.holds_number, self.holds_locked_number, self.holds_rival_hand = lists["holds_terms"]
        self.wins = lists["wins"]
        self.wins_number, self.wins_locked, self.wins_rival_hand, self.wins_raised = lists[
            "wins_terms"
        ]
        # The value of a land, and of a battle for it.
        self.income, self.loss, self.loss_toll, self.own_hand = lists["land"]
        self.stake, self.defence_stake, self.toll_saved, self.feeding = lists["battle"]
        # The value of cards in the hand.
        self.card, self.high_card, self.set_partner, self.run_partner, self.wild = lists["card"]
        self.meld_kept = lists["meld_kept"]
        self.at_end, self.each_lap, self.max_laps, self.scarcity, self.each_rival = lists["time"]
        self.claim, self.edit, self.tuck, self.attack, self.load, self.fire = lists["verbs"]
        # The value of using an item now instead of later.
        self.item_now = _index_by_item(lists["item_now"], UNTUNED_NOW)
        self.item_each_lap = _index_by_item(lists["item_each_lap"], UNTUNED_EACH_LAP)
        self.item_rank, self.item_land = lists["item_terms"]


def _index_by_item(tuned: list[float], untuned: float) -> dict[Item, float]:
    return dict.fromkeys(Item, untuned) | dict(zip(TRAINED_ITEMS, tuned, strict=True))


@cache
def load_trained_weights() -> Weights:
    return Weights(json.loads(files("goldtower_ai").joinpath("weights.json").read_bytes()))
