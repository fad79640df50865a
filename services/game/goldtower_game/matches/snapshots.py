"""Serializes a match's periodic snapshot, which bounds the steps that a load must replay."""

from typing import Any, Final

import orjson

from goldtower_backend.formats import decode_versioned_json
from goldtower_backend.lineup import BotLevel, Clock, Mode, Player
from goldtower_engine import Game, SeededChance
from goldtower_game.matches.clocks import Clocks
from goldtower_game.matches.match import Match, Seat

FORMAT: Final = 2  # Format 1 has the same fields, but was written with every step.


def write_snapshot(match: Match) -> bytes:
    stored = {
        "format": FORMAT,
        "id": match.id,
        "mode": match.mode,
        "room": match.room,
        "clock": match.clock.to_values(),
        "ended_at": match.ended_at,
        "seats": [*map(_write_seat, match.seats)],
        "game": match.game.snapshot(),
        "seed": match.chance.seed.hex(),
        "drawn": match.chance.drawn,
        "seq": match.seq,
        "decision_id": match.decision_id,
        "turn_id": match.turn_id,
        "deadline": match.deadline,
        "hints": match.hints,
        "listed": match.listed,
        "rated": match.rated,
        "tournament": match.tournament,
    }
    return orjson.dumps(stored)


def read_snapshot(snapshot: bytes, cursor: str, clocks: Clocks) -> Match:
    with decode_versioned_json(snapshot, FORMAT) as stored:
        return Match(
            id=stored["id"],
            mode=Mode(stored["mode"]),
            seats=[_read_seat(seat) for seat in stored["seats"]],
            game=Game.from_snapshot(stored["game"]),
            chance=SeededChance(bytes.fromhex(stored["seed"]), stored["drawn"]),
            room=stored["room"],
            clock=Clock.from_values(stored["clock"]),
            ended_at=stored["ended_at"],
            clocks=clocks,
            seq=stored["seq"],
            cursor=cursor,
            decision_id=stored["decision_id"],
            turn_id=stored.get("turn_id", stored["decision_id"]),
            deadline=stored["deadline"],
            hints=stored.get("hints", False),
            listed=stored.get("listed", False),
            rated=stored.get("rated", False),
            tournament=stored.get("tournament", ""),
            is_format_1=stored["format"] == 1,
        )


def _write_seat(seat: Seat) -> dict[str, Any]:
    return {
        "lot": seat.lot,
        "name": seat.name,
        "player": seat.player and seat.player.to_values(),
        "bot": seat.bot,
        "reserve": seat.reserve,
        "has_moved": seat.has_moved,
        "misses": seat.misses,
        "away_since": seat.away_since,
    }


def _read_seat(stored: dict[str, Any]) -> Seat:
    return Seat(
        lot=stored["lot"],
        name=stored["name"],
        player=stored["player"] and Player.from_values(stored["player"]),
        bot=stored["bot"] and BotLevel(stored["bot"]),
        reserve=stored["reserve"],
        has_moved=stored["has_moved"],
        misses=stored["misses"],
        away_since=stored["away_since"],
    )
