import copy
import json
from random import Random

import pytest
from typer.testing import CliRunner

from goldtower_cli.main import app
from goldtower_engine import Game, Record, SeededChance, record_line
from goldtower_engine.formats.snapshot import write_result
from goldtower_engine.records.verification import draw_seating
from tests.support.positions import choose_random_move


def create_valid_record():
    chance, rng, lines = SeededChance(b"\x01" * 32), Random(3), []
    players = [{"id": each, "name": each} for each in draw_seating("abc", chance)]
    game = Game.deal(3, chance)
    start = game.position()
    while game.result is None:
        move = choose_random_move(game, rng)
        lines.append(record_line(move, game.play(move, chance)))
    extras = {"players": players, "seed": chance.seed.hex(), "seed_hash": chance.seed_hash}
    extras["result"] = write_result(game.result)
    return json.loads(Record(game.rules, start, tuple(lines), extras).to_json())


VALID_RECORD = create_valid_record()


def run_verify(tmp_path, data, *flags):
    file = tmp_path / "match.json"
    file.write_bytes(data)
    return CliRunner().invoke(app, ["verify", str(file), *flags])


def test_valid_record_verifies_in_any_encoding_and_case(tmp_path):
    for data in (
        json.dumps(VALID_RECORD).encode(),
        json.dumps(VALID_RECORD).upper().encode("utf-16"),
    ):
        result = run_verify(tmp_path, data, "--hash", VALID_RECORD["seed_hash"].upper())
        assert (result.exit_code, result.stdout[:9]) == (0, "Verified.")


def tamper_with_roll(record):
    record["moves"][0] = f"roll ={int(record['moves'][0][-1]) % 6 + 1}"


def tamper_with_theft(record):
    index = next(index for index, line in enumerate(record["moves"]) if "magic-hand" in line)
    *_, (game, _) = Record.parse(json.dumps({**record, "moves": record["moves"][:index]})).replay()
    move, _, taken = record["moves"][index].partition("=")
    hand = game.position()["players"][int(move.strip()[-1])]["hand"]
    other = next(card for card in hand if card not in taken.split())
    record["moves"][index] = f"{move}={' '.join([other, *taken.split()[1:]])}"


@pytest.mark.parametrize(
    ("tamper", "expected_message"),
    [
        (tamper_with_roll, "the seed gives 'roll ="),
        (tamper_with_theft, "the seed gives 'use magic-hand"),
        (lambda record: record["players"].reverse(), "another seating"),
        (lambda record: record["position"]["deck"].reverse(), "position.deck"),
        (lambda record: record["position"]["item_deck"].reverse(), "position.item_deck"),
        (lambda record: record["position"]["players"][0].update(money=9), "position.players"),
        (lambda record: record["moves"].pop(), "moves are missing"),
        (lambda record: record["result"]["scores"].append(1), "another result"),
        (lambda record: record.update(seed="02" * 32), "not the hash of the seed"),
        (lambda record: record.update(seed="xyz"), "not hexadecimal"),
        (lambda record: record.pop("seed"), "'seed' is missing"),
    ],
)
def test_tampered_record_fails_with_location(tmp_path, tamper, expected_message):
    record = copy.deepcopy(VALID_RECORD)
    tamper(record)
    result = run_verify(tmp_path, json.dumps(record).encode())
    assert result.exit_code == 1
    assert expected_message in result.stderr


def test_record_fails_against_different_published_hash(tmp_path):
    result = run_verify(tmp_path, json.dumps(VALID_RECORD).encode(), "--hash", "00" * 32)
    assert "not the one that was published" in result.stderr
