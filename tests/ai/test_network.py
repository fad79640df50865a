import json
from multiprocessing.pool import ThreadPool
from random import Random

import numpy as np
import pytest

from goldtower_ai.evaluation.features.rows import (
    OWN_WIDTH,
    SEAT_WIDTH,
    encode_afterstates,
    encode_state,
)
from goldtower_ai.evaluation.features.unseen import UnknownHand, UnseenCards
from goldtower_ai.evaluation.network import (
    NETWORK_FILE,
    load_trained_layers,
    predict,
    read_layers,
    stack_rows,
)
from goldtower_ai.playouts.weights import Weights
from goldtower_ai.training import descent, evolution
from goldtower_ai.training.selfplay import play_games
from goldtower_engine import Game, Meld, RandomChance, Terrain
from goldtower_engine.cards import parse_card
from goldtower_engine.hands import list_melds
from goldtower_engine.worlds import sample_world
from tests.support.positions import GameFixture, build_player, play_random_game


def predict_table_chances(table, seat=0):
    world = sample_world(table.game.view(seat), RandomChance(Random(0)))
    return predict(load_trained_layers(), stack_rows([encode_state(world, seat)]))[0, 0]


def test_the_network_is_under_a_megabyte():
    assert NETWORK_FILE.stat().st_size < 1_000_000


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_row_excludes_hidden_information_and_future_outcomes(seats):
    chance = RandomChance(Random(0))
    for game, move in play_random_game(seats, seats):
        if move and not move.throw:
            view = game.view(game.to_act)
            one, other = (encode_afterstates(sample_world(view, chance), [move])[0] for _ in "ab")
            assert one == other, move
            assert len(one) == 4 * (seats * SEAT_WIDTH + OWN_WIDTH)


@pytest.mark.parametrize(
    ("meld", "terrain"),
    [
        ("F14", Terrain.LOCKED),
        ("F3 W3", Terrain.REVERSED),
        ("F9 F10", Terrain.TOWN),
        ("F8 W8 E8", Terrain.TOWN),
    ],
)
def test_beat_probability_matches_monte_carlo_estimate(meld, terrain):
    chance, meld = RandomChance(Random(0)), Meld.of(map(parse_card, meld.split()))
    world = sample_world(Game.deal(2, chance).view(0), chance)
    unseen, cards = UnseenCards(world, 0), world.deck + world.players[1].hand

    def can_beat_meld(hand):
        allowed = [
            m for m in list_melds(hand, 0) if terrain is not Terrain.LOCKED or m.rank == meld.rank
        ]
        return any(each.beats(meld, terrain) for each in allowed)

    dealt = np.mean([can_beat_meld(sorted(chance.pick(cards, 7))) for _ in range(2000)])
    stated = UnknownHand(unseen, 7.0).estimate_beat_probability(
        meld, terrain, unseen.count_higher_melds(meld, terrain)
    )
    assert stated == pytest.approx(dealt, abs=0.06)


def test_win_probabilities_rise_with_cash_and_sum_to_one():
    tables = [
        GameFixture(build_player(money=money), build_player(), build_player())
        for money in (1000, 2000, 4000)
    ]
    chances = np.stack([predict_table_chances(table) for table in tables])
    assert chances[0, 0] < chances[1, 0] < chances[2, 0]
    assert chances.sum(axis=1) == pytest.approx(1)


def test_resigned_rival_has_zero_win_probability():
    table = GameFixture(build_player(), build_player(money=4000), build_player()).play("resign p1")
    assert predict_table_chances(table)[1] < 1e-6


def test_training_reduces_prediction_error(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "TABLES", [(4, 2)])
    monkeypatch.setattr(descent, "BATCH_SIZE", 32)
    with ThreadPool(1) as pool:
        descent.train_network(tmp_path / "network.npz", 2, pool)
    examples = play_games(load_trained_layers(), seats=4, games=2, seed=0)

    def compute_error(layers):
        return np.square(predict(layers, examples.rows) - examples.forecasts).mean()

    untrained = descent.create_initial_layers(np.random.default_rng(0))
    assert (
        compute_error(load_trained_layers())
        < compute_error(read_layers(tmp_path / "network.npz"))
        < compute_error(untrained)
    )


def test_tuning_writes_loadable_updated_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(evolution, "PERTURBATIONS", 2)
    with ThreadPool(1) as pool:
        evolution.tune_weights(tmp_path / "weights.json", 1, pool)
    table = json.loads((tmp_path / "weights.json").read_text())
    assert Weights(table).income != evolution.INITIAL_WEIGHTS["land"][0]
