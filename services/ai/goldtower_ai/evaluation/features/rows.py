"""The network's input row: a block per seat, the viewer's first, then a block of shared features.

For speed, the encoder takes a complete `State`, but reads only what is visible to the viewer.
"""

import math
import struct
from typing import Final

from goldtower_ai.evaluation.features.hand import (
    KIND_COUNT,
    HandFeatures,
    count_extending_cards,
    get_kind_index,
)
from goldtower_ai.evaluation.features.land_features import TOLL_UNIT, LandFeatures, LandTotals
from goldtower_ai.evaluation.features.pawns import PawnForecast, forecast_pawns
from goldtower_ai.evaluation.features.unseen import UnknownHand, UnseenCards
from goldtower_ai.playouts.dice import SharedDice
from goldtower_ai.playouts.weights import TRAINED_ITEMS
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.actions.edits import get_opposing_melds
from goldtower_engine.board import Terrain
from goldtower_engine.items import Item
from goldtower_engine.moves import Move, Verb
from goldtower_engine.phases import apply_move
from goldtower_engine.state import SCORE_PER_LAND, Phase, State

SCORE_UNIT: Final = 1000.0
# A seat's block starts with the columns that the network's output uses directly.
LEAD: Final = 0  # The seat's current score minus the mean score.
WON: Final = 1  # The seat's share of the win, once the game is over.
RESIGNED: Final = 2
CERTAINTY: Final = 3  # The weight of a lead, which grows as fewer turns remain.
SEAT_WIDTH: Final = 113
OWN_WIDTH: Final = 174

# An item added after training has no column, and counts only toward the number of items held.
_ITEMS: Final = {item: at for at, item in enumerate(TRAINED_ITEMS)}
_EFFECTS: Final = {item: at for at, item in enumerate(i for i in TRAINED_ITEMS if i.rule.duration)}
_ANY_CONTEXT: Final = MoveContext(SharedDice(0), collects_events=False)


def encode_state(state: State, seat: int) -> bytes:
    """Encode `state` as float32 from `seat`'s perspective. Valid at a turn's start or game over."""
    return _encode_row(state, seat, UnseenCards(state, seat))


def encode_afterstates(state: State, moves: list[Move]) -> list[bytes]:
    unseen = UnseenCards(state, state.to_act)
    return [_encode_afterstate(state, move, unseen) for move in moves]


def _encode_afterstate(state: State, move: Move, unseen: UnseenCards) -> bytes:
    """Encode the afterstate of `move`: the position before its random outcome is revealed."""
    seat = state.to_act
    if move.verb is Verb.ROLL:
        return _encode_row(state, seat, unseen, rolls=True)
    after = state.copy()
    apply_move(after, move, _ANY_CONTEXT)
    before, player = state.players[seat], after.players[seat]
    cards, items = len(player.hand), len(player.items)
    if move.verb is Verb.USE or move.verb is Verb.GO:
        player.hand, player.items = before.hand, before.items.copy()
        if move.item:
            player.items.remove(move.item)
    return _encode_row(after, seat, unseen, cards - len(player.hand), items - len(player.items))


def _encode_row(
    state: State,
    seat: int,
    unseen: UnseenCards,
    new_cards: int = 0,
    new_items: int = 0,
    rolls: bool = False,
) -> bytes:
    """Encode one row. `new_cards` and `new_items` count those drawn but not yet revealed."""
    seats, player, pawns = len(state.players), state.players[seat], forecast_pawns(state)
    hand = HandFeatures(player.hand, player.wilds)
    land_features = LandFeatures(state, seat, hand, pawns, unseen)
    turns, mean_score = 0.0, 0.0
    for index in range(seats):
        turns += pawns[index].turns
        mean_score += (
            state.players[index].money + SCORE_PER_LAND * land_features.totals[index].lands
        ) / seats

    row: list[float] = []
    for offset in range(seats):
        index = (seat + offset) % seats
        totals, result = land_features.totals[index], state.result
        score = state.players[index].money + SCORE_PER_LAND * totals.lands
        row.append(max(-5.0, min(5.0, (score - mean_score) / SCORE_UNIT)))
        row.append(1.0 / result.places.count(1) if result and result.places[index] == 1 else 0.0)
        row.append(_to_float(offset > 0 and index in state.resigned))
        row.append(2.0 / math.sqrt(1.0 + turns))
        row.append(_to_float(offset == 0))
        _append_seat_features(state, index, totals, row)

    _append_progress_features(state, turns, row)
    row.extend([new_cards / 2.0, float(new_items)])
    hand.append_features(row)
    row.extend(land_features.attacks)
    row.extend(land_features.defences)
    _append_item_counts(player.items, row)
    _append_item_counts(state.used_items, row)
    _append_battle_features(state, seat, hand, land_features.contested_income, row)
    _append_item_timing_features(state, seat, pawns[seat], rolls, row)
    hand.append_potential_features(unseen, _compute_time_factor(pawns[seat]), row)
    row.append(float(unseen.wilds_seen))
    _append_response_features(state, unseen, land_features.contested_income, row)
    return struct.pack(f"{len(row)}f", *row)


def _to_float(value: bool) -> float:
    return 1.0 if value else 0.0


def _append_one_hot(count: int, index: int, value: float, row: list[float]) -> None:
    for column in range(count):
        row.append(value if column == index else 0.0)


def _append_item_counts(items: list[Item], row: list[float]) -> None:
    counts = [0.0] * len(_ITEMS)
    for item in items:
        if item in _ITEMS:
            counts[_ITEMS[item]] += 1.0
    row.extend(counts)


def _append_seat_features(state: State, seat: int, totals: LandTotals, row: list[float]) -> None:
    player, pawn = state.players[seat], totals.pawn
    to_goal = max(0, state.rules.goal_money - player.money) / SCORE_UNIT
    row.extend([min(to_goal, 5.0) / 2.0, max(0.0, 1.5 - to_goal), max(0.0, 1 - player.money / 800)])
    row.append((state.compute_rank(seat) - 1) / 2.0)
    row.extend([len(player.hand) / 6.0, math.sqrt(len(player.hand)) / 2.0, len(player.items) / 2.0])
    shot = player.catapult.number / 16.0 if player.catapult else 0.0
    row.extend([_to_float(player.catapult is not None), shot])
    effects = [0.0] * len(_EFFECTS)
    for effect in player.effects:
        if effect in _EFFECTS:
            effects[_EFFECTS[effect]] = 1.0
    row.extend(effects)
    _append_pawn_features(pawn, row)
    row.append(_to_float(player.direction is None))
    totals.append_features(row)
    row.extend(
        [
            len(player.hand) / 6.0 * _compute_time_factor(pawn),
            len(player.items) / 2.0 * _compute_time_factor(pawn),
        ]
    )


def _compute_time_factor(pawn: PawnForecast) -> float:
    """Return the remaining opportunity to use a card, from 0 to almost 1."""
    return 1.0 - math.exp(-pawn.turns / 8.0)


def _append_pawn_features(pawn: PawnForecast, row: list[float]) -> None:
    row.extend([pawn.turns / 10.0, min(pawn.turns, 4.0) / 2.0, pawn.next_turn])
    row.extend(
        [pawn.estimate_cards_drawn(0), pawn.estimate_cards_drawn(1), min(pawn.to_lap_end, 24) / 8.0]
    )
    row.append(max(0, 7 - pawn.to_lap_end) / 6.0)
    _append_one_hot(4, pawn.waits, 1.0, row)


def _append_progress_features(state: State, turns: float, row: list[float]) -> None:
    cards, phase = len(state.deck), state.phase
    _append_one_hot(3, len(state.players) - 2, 1.0, row)
    row.extend([min(turns, 80.0) / 30.0, min(cards, 12) / 6.0, min(len(state.item_deck), 6) / 6.0])
    _append_one_hot(7, cards - 1, 1.0, row)
    row.append(_to_float(phase is Phase.CATAPULT))
    row.append(_to_float(phase is Phase.CLAIM or phase is Phase.TOLL))
    row.append(_to_float(phase is Phase.JANKEN))


def _append_item_timing_features(
    state: State, seat: int, pawn: PawnForecast, rolls: bool, row: list[float]
) -> None:
    """Append the seat's opportunities to use items: an item kept past the roll may go unused."""
    player = state.players[seat]
    may_use = state.phase is Phase.START and state.turn == seat and not rolls
    starts = 1.0 if may_use else pawn.turns - (0.7 if rolls else -0.3)
    usable = len(player.items) - player.wilds
    row.extend([_to_float(rolls), usable * _to_float(may_use), usable * max(0.0, 1.0 - starts)])


def _append_battle_features(
    state: State, seat: int, hand: HandFeatures, income: float, row: list[float]
) -> None:
    """Append the features of a battle in which the viewer's meld leads and the opponent is next."""
    if state.attack is None:
        row.extend([0.0] * (10 + 4 * KIND_COUNT) + [income])
        return
    terrain, rival = state.get_terrain(state.current_cell), state.players[state.to_act]
    theirs, own = get_opposing_melds(state, state.current_cell)
    due = 0.0 if Item.DINE_AND_DASH in state.players[state.turn].effects else state.toll_due + 0.0
    locked, number = _to_float(terrain is Terrain.LOCKED), own.get_best_number(terrain) / 16.0
    row.extend([_to_float(seat == state.turn), due / TOLL_UNIT, number, locked, locked * number])
    row.extend(
        [len(rival.hand) / 6.0, len(rival.items) / 2.0, hand.rate_advantage(own, terrain) + 0.0]
    )
    row.extend(
        [hand.count_extending_cards(own, terrain) + 0.0, due / TOLL_UNIT * (seat == state.turn)]
    )
    _append_one_hot(KIND_COUNT, get_kind_index(own), 1.0, row)
    _append_one_hot(KIND_COUNT, get_kind_index(own), income + due / TOLL_UNIT, row)
    _append_one_hot(KIND_COUNT, get_kind_index(own), len(rival.hand) / 6.0, row)
    _append_one_hot(KIND_COUNT, get_kind_index(theirs), 1.0, row)
    row.append(income)


def _append_response_features(
    state: State, unseen: UnseenCards, income: float, row: list[float]
) -> None:
    """Append the probabilities that the opponent in a battle can replace its meld, or extend it."""
    if state.attack is None:
        row.extend([0.0] * 7)
        return
    terrain, (theirs, own) = (
        state.get_terrain(state.current_cell),
        get_opposing_melds(state, state.current_cell),
    )
    rival = UnknownHand(unseen, len(state.actor.hand) + 0.0)
    replaces = rival.estimate_beat_probability(
        own, terrain, unseen.count_higher_melds(own, terrain)
    )
    # One more card lifts a meld by two ranks, or a single by one or two.
    outs = count_extending_cards(theirs, terrain, unseen.of_number, unseen.of_suit)
    is_higher = theirs.get_best_number(terrain) > own.get_best_number(terrain)
    reaches = theirs.rank + 2 > own.rank or (theirs.rank + 2 == own.rank and is_higher)
    extends = 1.0 - math.exp(-outs * rival.holds_one) if reaches else 0.0
    holds = (1.0 - replaces) * (1.0 - extends)
    row.extend([replaces, extends, holds, holds * income, holds * state.toll_due / TOLL_UNIT])
    row.extend(
        [holds * _to_float(state.to_act == state.turn), holds * len(state.actor.items) / 2.0]
    )
