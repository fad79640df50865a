"""Verification that every random outcome in a record derives from its seed."""

from collections.abc import Iterable

from goldtower_engine.chance import SeededChance, UniformChance
from goldtower_engine.errors import BadRecord
from goldtower_engine.formats.document import JsonNode
from goldtower_engine.formats.snapshot import read_result
from goldtower_engine.game import Game
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.records.outcomes import format_line_location, parse_line, record_line
from goldtower_engine.records.record import Record
from goldtower_engine.text import fold_text, quote_text


def draw_seating(ids: Iterable[str], chance: UniformChance) -> list[str]:
    """Draw the order of the seats. `ids` are sorted first, so their order has no effect."""
    return chance.shuffle_copy(sorted(ids))


def verify_record(record: Record, published_hash: str | None = None) -> None:
    """Check a record against its seed. Raises `BadRecord` at the first difference."""
    extras = JsonNode(record.extras)
    chance = _read_seeded_chance(extras, published_hash)

    seating = [fold_text(player["id"].read_string()) for player in extras["players"].read_list()]
    if len(seating) != len(record.position["players"]) or seating != draw_seating(seating, chance):
        raise BadRecord(
            "players", MessageTemplate("seating_mismatch", "the seed gives another seating")
        )

    game = JsonNode(None, "rules").call_with_path(
        lambda: Game.deal(len(seating), chance, record.rules)
    )
    for part, dealt in game.position().items():
        if record.position[part] != dealt:
            raise BadRecord(
                f"position.{part}",
                MessageTemplate("deal_mismatch", "the seed and the rules give another deal"),
            )

    replay = record.replay()
    next(replay)
    for index, (line, (_, recorded)) in enumerate(zip(record.moves, replay, strict=True)):
        move, _ = parse_line(line)
        drawn = game.play(move, chance)
        if drawn != recorded:
            reason = MessageTemplate(
                "outcome_mismatch",
                "the seed gives {line}",
                line=quote_text(record_line(move, drawn)),
            )
            raise BadRecord(format_line_location(index, line), reason)

    if game.result is None:
        raise BadRecord(
            "moves", MessageTemplate("moves_missing", "the game does not end, so moves are missing")
        )
    if read_result(extras["result"]) != game.result:
        raise BadRecord(
            "result", MessageTemplate("result_mismatch", "the moves give another result")
        )


def _read_seeded_chance(extras: JsonNode, published_hash: str | None) -> SeededChance:
    seed = fold_text(extras["seed"].read_string())
    try:
        chance = SeededChance(bytes.fromhex(seed))
    except ValueError:
        raise BadRecord("seed", MessageTemplate("hex_invalid", "this is not hexadecimal")) from None
    if chance.seed_hash != fold_text(extras["seed_hash"].read_string()):
        raise BadRecord(
            "seed_hash", MessageTemplate("seed_hash_mismatch", "this is not the hash of the seed")
        )
    if published_hash is not None and chance.seed_hash != fold_text(published_hash):
        raise BadRecord(
            "seed",
            MessageTemplate(
                "published_hash_mismatch", "its hash is not the one that was published"
            ),
        )
    return chance
