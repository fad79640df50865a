"""The guided first match: an ordinary match on a set deal, with a script for both seats."""

from functools import cache
from typing import Any, Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.lineup import BotLevel, Lineup, Mode, Player
from goldtower_engine import Game, HouseRules, SeededChance
from goldtower_engine.records.verification import draw_seating
from goldtower_game.matches.match import Match

SEED: Final = b"A first game, deal 14973"
RULES: Final = HouseRules(start_money=4100)  # So the script's last move just reaches the goal.
_NONE: Final = pb.LESSON_UNSPECIFIED
SCRIPT: Final = (
    ("roll", pb.LESSON_ROLL),
    ("go cw", pb.LESSON_DIRECTION),
    ("claim E6 N6", pb.LESSON_CLAIM),
    *((bots, _NONE) for bots in ("roll", "go cw", "pay")),
    ("roll", pb.LESSON_TOLL_COLLECTED),
    ("pass", pb.LESSON_LANDMARK),
    *((bots, _NONE) for bots in ("roll", "claim N3")),
    ("roll", _NONE),
    ("claim F12 E12", _NONE),
    *((bots, _NONE) for bots in ("roll", "claim A5", "pass")),
    ("roll", _NONE),
    ("claim F1 N1", _NONE),
    *((bots, _NONE) for bots in ("roll", "pay")),
    ("use snack", pb.LESSON_ITEM),
    ("roll", _NONE),
    ("claim W8 N8", _NONE),
    *((bots, _NONE) for bots in ("roll", "claim E1")),
    ("roll", pb.LESSON_ENDING),
    ("attack A11 A12", pb.LESSON_ATTACK),
    *((bots, _NONE) for bots in ("yield", "roll", "claim F6", "pass")),
    ("roll", pb.LESSON_BATTLE_WON),
)


def build_guided_lineup(player: Player) -> Lineup:
    """Return the tutorial's lineup. Its easy bot takes over if the player leaves the script."""
    return Lineup(Mode.BOTS, (player,), (BotLevel.EASY,), RULES, hints=True, guided=True)


def get_guidance(match: Match) -> pb.Guidance | None:
    if match.chance.seed != SEED or match.game.snapshot() not in (
        positions := _compute_positions()
    ):
        return None
    move, lesson = SCRIPT[positions.index(match.game.snapshot())]
    return pb.Guidance(lesson=lesson, move=move)


@cache
def _compute_positions() -> list[dict[str, Any]]:
    """Return the game's snapshot before each move of `SCRIPT`."""
    chance, positions = SeededChance(SEED), []
    draw_seating(["the player", "the bot"], chance)
    game = Game.deal(2, chance, RULES)
    for move, _ in SCRIPT:
        positions.append(game.snapshot())
        game.play(move, chance)
    return positions
