"""The rules of Monjan Gold Tower. No I/O or clock; randomness is injected."""

from goldtower_engine import events
from goldtower_engine.board import LANDMARKS, Direction, Terrain
from goldtower_engine.cards import Card, Element, parse_card
from goldtower_engine.chance import RandomChance, SeededChance
from goldtower_engine.errors import BadRecord, BadRules, GameError, IllegalMove, Unreadable
from goldtower_engine.game import Game
from goldtower_engine.house_rules import HouseRules, LockRule
from goldtower_engine.items import Item
from goldtower_engine.lands import LandView
from goldtower_engine.melds import Meld, MeldKind
from goldtower_engine.moves import Move, Throw, Verb, parse_move
from goldtower_engine.previewing import Preview, previews
from goldtower_engine.records.outcomes import record_line
from goldtower_engine.records.record import Record
from goldtower_engine.state import Ending, Phase, Result
from goldtower_engine.views import JankenView, PlayerView, View

__all__ = [
    "LANDMARKS",
    "BadRecord",
    "BadRules",
    "Card",
    "Direction",
    "Element",
    "Ending",
    "Game",
    "GameError",
    "HouseRules",
    "IllegalMove",
    "Item",
    "JankenView",
    "LandView",
    "LockRule",
    "Meld",
    "MeldKind",
    "Move",
    "Phase",
    "PlayerView",
    "Preview",
    "RandomChance",
    "Record",
    "Result",
    "SeededChance",
    "Terrain",
    "Throw",
    "Unreadable",
    "Verb",
    "View",
    "events",
    "parse_card",
    "parse_move",
    "previews",
    "record_line",
]
