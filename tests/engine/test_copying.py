"""The engine's objects can be copied and pickled, whether or not it is compiled."""

import copy
import pickle
from enum import Enum
from random import Random

import pytest

import goldtower_engine
from goldtower_engine import (
    BadRecord,
    BadRules,
    Game,
    GameError,
    HouseRules,
    IllegalMove,
    JankenView,
    LockRule,
    RandomChance,
    Record,
    SeededChance,
    Unreadable,
    parse_card,
    parse_move,
    previews,
)
from goldtower_engine.messages import MessageTemplate
from tests.support.positions import (
    GRASS,
    build_arrival,
    build_land,
    choose_random_move,
    play_random_game,
)


def copy_via_pickle(value):
    return pickle.loads(pickle.dumps(value))


DEEP_COPY_FUNCTIONS = [copy.deepcopy, copy_via_pickle]
COPY_FUNCTIONS = [copy.copy, *DEEP_COPY_FUNCTIONS]
WORDING = MessageTemplate("key_missing", "the key {key} is missing", key="'{odd}'")


def build_sample_values():
    """Return an instance of each public class that compares by value."""
    game = build_arrival(GRASS, build_land(1, "E5"), hand="F3 W3").game
    view = game.view(0)
    game.play("resign p1", SeededChance(b"seed"))
    return [
        *(view, view.players[0], view.lands[GRASS], view.lands[GRASS].meld, game.result),
        *(parse_card("F3"), parse_move("claim F3 W3"), JankenView(3, 1, None)),
        *(HouseRules(lock=LockRule.COUNT), previews(view)[0]),
        Record(game.rules, game.position(), ("roll =2",), {"names": ["North", "South"]}),
    ]


def build_sample_errors():
    plain = [kind(WORDING) for kind in (GameError, Unreadable, IllegalMove, BadRules)]
    return [*plain, BadRecord("position", WORDING), BadRecord("", WORDING)]


def test_samples_cover_every_public_class():
    public = [getattr(goldtower_engine, name) for name in goldtower_engine.__all__]
    classes = {each for each in public if isinstance(each, type) and not issubclass(each, Enum)}
    assert classes == {
        *map(type, build_sample_values() + build_sample_errors()),
        Game,
        SeededChance,
        RandomChance,
    }


@pytest.mark.parametrize("copied", COPY_FUNCTIONS)
def test_a_value_equals_its_copy(copied):
    for value in build_sample_values():
        assert copied(value) == value


@pytest.mark.parametrize("copied", COPY_FUNCTIONS)
def test_copied_error_keeps_message_template(copied):
    for error in build_sample_errors():
        clone = copied(error)
        assert (type(clone), str(clone), vars(clone)) == (type(error), str(error), vars(error))
        assert vars(clone.wording) == vars(error.wording)
    assert vars(copied(WORDING)) == vars(WORDING)


@pytest.mark.parametrize("copied", COPY_FUNCTIONS)
@pytest.mark.parametrize("seed", range(3))
def test_copy_of_real_or_sampled_game_is_independent(copied, seed):
    for real, _ in play_random_game(seed, seats=2 + seed):
        for game in (real, Game.imagine(real.view(0), RandomChance(Random(seed)))):
            before, clone = game.snapshot(), copied(game)
            assert clone.snapshot() == before
            if not game.result:
                move_events = clone.play(
                    choose_random_move(clone, Random(seed)), SeededChance(b"seed")
                )
                assert game.snapshot() == before
                assert copied(move_events) == move_events


@pytest.mark.parametrize("copied", DEEP_COPY_FUNCTIONS)
def test_copied_chance_repeats_draws_independently(copied):
    for chance in (SeededChance(b"seed"), RandomChance(Random(1))):
        chance.roll(3, 6)
        clone = copied(chance)
        assert clone.roll(20, 6) == chance.roll(20, 6)
        assert len(copy.copy(chance).roll(2, 6)) == 2
