"""Property tests: invariants that hold at every step of randomly generated games."""

import json
import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldtower_engine import (
    LANDMARKS,
    Game,
    GameError,
    HouseRules,
    Item,
    LockRule,
    Move,
    Phase,
    RandomChance,
    Record,
    SeededChance,
    Terrain,
    Throw,
    Verb,
    parse_move,
    record_line,
)
from goldtower_engine.cards import BLANK_WILD, DECLARED_WILDS, NUMBER_CARDS
from goldtower_engine.versions import NEWEST_VERSION, VERSIONS
from tests.support.hidden_information import shuffle_hidden_information
from tests.support.positions import choose_random_move, play_random_game

boards = st.tuples(
    st.sampled_from(list(LANDMARKS)), st.lists(st.sampled_from(Terrain), min_size=7, max_size=15)
).map(lambda parts: (parts[0], *parts[1]))
house_rules = st.just(HouseRules()) | st.builds(
    HouseRules,
    start_money=st.sampled_from([0, 500, 2000]),
    goal_money=st.sampled_from([2500, 5000]),
    board=boards,
    lock=st.sampled_from(LockRule),
    declare_goal=st.booleans(),
)
games = st.builds(play_random_game, st.integers(0, 2**32), st.integers(2, 4), house_rules)


def parametrize_random_games(examples):
    return lambda test: settings(max_examples=examples)(given(steps=games)(test))


@parametrize_random_games(40)
def test_each_card_is_in_exactly_one_location(steps):
    expected_cards = Counter(map(str, [*NUMBER_CARDS, *VERSIONS[NEWEST_VERSION].items]))
    for game, _ in steps:
        snapshot = game.snapshot()
        position = snapshot["position"]
        piles = [position["deck"], position["item_deck"], snapshot["used_items"]]
        piles.append(snapshot["attack"] or [])
        for player in position["players"]:
            piles += [player["hand"], player["items"], filter(None, [player["catapult"]])]
        for land in position["lands"].values():
            piles += [land["meld"], land["buried"]]
        assert (
            Counter("wild" if "*" in card else card for pile in piles for card in pile)
            == expected_cards
        )


def replace_move_fields(move, **changes):
    parts = "verb", "item", "direction", "throw", "seat", "cell", "cards"
    return Move(**{part: getattr(move, part) for part in parts} | changes)


def generate_near_legal_moves(game, rng):
    """Yield legal and almost legal moves: verbs of every phase, with mutated arguments."""
    view = game.view(game.to_act)
    cards = [*view.hand, *rng.sample(DECLARED_WILDS + NUMBER_CARDS, 4), BLANK_WILD]
    cells, seats = [*view.lands, 1, 99], range(5)
    for verb in Verb:
        yield Move(verb)
        yield Move(verb, cell=rng.choice(cells))
        yield Move(verb, cards=(rng.choice(cards),))
        yield Move(verb, cell=rng.choice(cells), cards=(rng.choice(cards),))
    for item in [*view.items, rng.choice(list(Item))]:
        for seat in (None, rng.choice(seats)):
            for cell in (None, rng.choice(cells)):
                yield Move(Verb.USE, item=item, seat=seat, cell=cell)
    for move in rng.choices(view.legal, k=6):
        yield move
        yield replace_move_fields(move, verb=rng.choice([Verb.REPLACE, Verb.EXTEND, Verb.ATTACK]))
        yield replace_move_fields(move, cell=rng.choice(cells))
        yield replace_move_fields(move, cards=move.cards[1:])
        yield replace_move_fields(move, cards=tuple(sorted((*move.cards, rng.choice(cards)))))


@parametrize_random_games(12)
def test_only_listed_moves_are_accepted_and_rejection_changes_nothing(steps):
    rng = Random(0)
    for game, move in steps:
        if move is None:
            break
        legal, before = game.legal_moves(), game.snapshot()
        assert len(set(legal)) == len(legal)
        for attempt in generate_near_legal_moves(game, rng):
            chance = SeededChance(b"seed")
            if attempt in legal:
                assert Game.from_snapshot(before).play(attempt, chance)
            else:
                with pytest.raises(GameError):
                    game.play(attempt, chance)
                assert chance.drawn == 0
        assert game.snapshot() == before


@parametrize_random_games(40)
def test_every_game_ends(steps):
    # Cell 0 draws a card each lap, a lap takes at most 24 turns, and moves spend cards or time.
    for count, (game, move) in enumerate(steps):
        assert count < 10_000
        assert (move is None) == (game.phase is Phase.OVER) == (game.legal_moves() == [])
    assert min(game.result.places) == 1


@parametrize_random_games(20)
def test_every_legal_move_round_trips_through_notation(steps):
    for game, _ in steps:
        for move in game.legal_moves()[::7]:
            assert parse_move(str(move)) == move


def test_a_snapshot_round_trips_in_every_phase():
    phases = set()
    for seed in range(12):
        for game, move in play_random_game(seed, seats=2 + seed % 3):
            phases.add(game.phase)
            copied = Game.from_snapshot(json.loads(json.dumps(game.snapshot())))
            assert copied.snapshot() == game.snapshot()
            assert all(copied.view(seat) == game.view(seat) for seat in (None, 0, 1))
            if move:
                original = game.copy()
                events = original.play(move, SeededChance(b"seed"))
                assert copied.play(move, SeededChance(b"seed")) == events
                assert copied.snapshot() == original.snapshot()
    assert phases == set(Phase)


@settings(max_examples=20)
@given(st.integers(0, 2**32), st.integers(2, 4), house_rules)
def test_a_record_replays_to_the_same_game(seed, seats, rules):
    rng = Random(seed)
    game = Game.deal(seats, RandomChance(rng), rules)
    start, lines = game.position(), []
    while game.result is None:
        staying = [seat for seat in range(seats) if seat not in game.resigned]
        resignation = Move(Verb.RESIGN, seat=rng.choice(staying))
        move = resignation if rng.random() < 0.01 else choose_random_move(game, rng)
        lines.append(record_line(move, game.play(move, RandomChance(rng))))
    *_, (replayed, _) = Record.parse(Record(rules, start, tuple(lines)).to_json()).replay()
    assert replayed.snapshot() == game.snapshot()


@parametrize_random_games(15)
def test_advance_produces_same_state_as_play(steps):
    for game, move in steps:
        if move:
            validated, advanced, before = game.copy(), game.copy(), game.snapshot()
            validated.play(move, SeededChance(b"seed"))
            advanced.advance(move, SeededChance(b"seed"))
            assert advanced.snapshot() == validated.snapshot()
            assert game.snapshot() == before


@parametrize_random_games(15)
def test_sampled_game_has_same_view_and_no_duplicate_cards(steps):
    chance = RandomChance(Random(0))
    for game, _ in steps:
        for viewer in (None, game.to_act):
            imagined = Game.imagine(game.view(viewer), chance)
            assert imagined.view(viewer) == game.view(viewer)
            cards = re.findall(r'"[FWEAN]\d+"', json.dumps(imagined.position()))
            assert len(cards) == len(set(cards))


def build_indistinguishable_move(move, game, twin, viewer, rng):
    """Return a move that `viewer` cannot distinguish from `move`: another hidden throw or tuck."""
    if game.to_act == viewer:
        return move
    if move.verb is Verb.THROW and game.to_act == game.view(None).turn:
        return replace_move_fields(move, throw=rng.choice(list(Throw)))
    if move.verb is Verb.TUCK and not move.cards[0].is_wild:
        return replace_move_fields(move, cards=(rng.choice(twin.view(twin.to_act).hand),))
    return move


def reveals_hidden_information(move, game, viewer):
    """Return whether `move` legitimately reveals hidden information to `viewer`."""
    if move.verb is Verb.THROW:
        return game.to_act != game.view(None).turn != viewer
    return move.item in (Item.MAGIC_HAND, Item.TECHNICIAN) and game.to_act == viewer


@parametrize_random_games(15)
def test_shuffling_hidden_information_changes_neither_view_nor_events(steps):
    rng, changed = Random(0), 0
    for game, move in steps:
        for viewer in (None, 0, 1):
            shuffled = shuffle_hidden_information(game, viewer, rng)
            changed += shuffled.position() != game.position()
            assert shuffled.view(viewer) == game.view(viewer)
            if move is None or reveals_hidden_information(move, game, viewer):
                continue
            # Do not shuffle what the move reveals: the cards played, and the viewer's own draws.
            shown = [] if move.verb is Verb.TUCK else [*move.cards, move.item]
            shown += [Item.WILD] * any(card.is_wild for card in move.cards)
            twin = shuffle_hidden_information(
                game, viewer, rng, shown, keep_decks=game.to_act == viewer
            )
            twin_move = build_indistinguishable_move(move, game, twin, viewer, rng)
            seen = [
                [event.redact_for(viewer) for event in each.play(its_move, SeededChance(b"seed"))]
                for each, its_move in ((game.copy(), move), (twin, twin_move))
            ]
            assert seen[0] == seen[1]
    assert changed
