"""A handwritten protobuf encoder for `GameView`.

It concatenates encoded fields, and is compiled with the engine. That saves a sixth of a move's
cost, compared with protobuf message objects that cache the same parts.
"""

from functools import lru_cache
from typing import Any, Final, final

from goldtower.v1 import game_pb2 as pb
from goldtower_encoding.previews import encode_preview_fields
from goldtower_encoding.wire import (
    Encoded,
    encode_bytes_field,
    encode_nonzero_field,
    encode_packed_field,
    encode_varint_field,
    map_field_numbers,
)
from goldtower_engine.cards import BLANK_WILD, DECLARED_WILDS, NUMBER_CARDS, Card
from goldtower_engine.house_rules import HouseRules
from goldtower_engine.items import Item
from goldtower_engine.lands import LandView
from goldtower_engine.melds import Meld, MeldKind
from goldtower_engine.moves import Move
from goldtower_engine.suggestions import get_resulting_meld, suggest_melds
from goldtower_engine.views import JankenView, PlayerView, View
from goldtower_sdk import enums, pieces

MAX_CACHED_MOVES: Final = 4096

_VIEW: Final = map_field_numbers(pb.GameView.DESCRIPTOR)
_PLAYER: Final = map_field_numbers(pb.PlayerView.DESCRIPTOR)
_LAND: Final = map_field_numbers(pb.LandView.DESCRIPTOR)
_LANDS_ENTRY: Final = map_field_numbers(pb.GameView.LandsEntry.DESCRIPTOR)
_JANKEN: Final = map_field_numbers(pb.JankenView.DESCRIPTOR)
_MELD: Final = map_field_numbers(pb.Meld.DESCRIPTOR)
_LEGAL_MOVE: Final = map_field_numbers(pb.LegalMove.DESCRIPTOR)
_MOVE: Final = map_field_numbers(pb.Move.DESCRIPTOR)

_ITEM_NUMBERS: Final[dict[Item, int]] = {item: enums.ITEM.write(item) for item in Item}
_CARDS: Final[dict[Card, Encoded]] = {
    card: pieces.write_card(card).SerializeToString()
    for card in (*NUMBER_CARDS, *DECLARED_WILDS, BLANK_WILD)
}


def _precompute_card_fields(field: int) -> dict[Card, Encoded]:
    return {card: encode_bytes_field(field, encoded) for card, encoded in _CARDS.items()}


def _precompute_enum_fields(field: int, enum: enums.EnumCodec[Any, Any]) -> dict[object, Encoded]:
    return {
        member: encode_varint_field(field, enum.write(member) or None)
        for member in (None, *enum.members)
    }


# Fields with few values are pre-encoded for every value.
_PHASE: Final = _precompute_enum_fields(_VIEW["phase"], enums.PHASE)
_HAND: Final = _precompute_card_fields(_VIEW["hand"])
_HEADING: Final = _precompute_enum_fields(_PLAYER["direction"], enums.DIRECTION)
_CATAPULT: Final = _precompute_card_fields(_PLAYER["catapult"])
_EFFECTS: Final = _precompute_enum_fields(_PLAYER["effects"], enums.ITEM)
_BURIED: Final = _precompute_card_fields(_LAND["buried_seen"])
_LOCK: Final = _precompute_enum_fields(_LAND["lock"], enums.MELD_KIND)
_OWN_THROW: Final = _precompute_enum_fields(_JANKEN["own_throw"], enums.THROW)
_MELD_KIND: Final = _precompute_enum_fields(_MELD["kind"], enums.MELD_KIND)
_MELD_CARDS: Final = _precompute_card_fields(_MELD["cards"])
_LAID_KIND: Final = _precompute_enum_fields(_LEGAL_MOVE["meld_kind"], enums.MELD_KIND)
_VERB: Final = _precompute_enum_fields(_MOVE["verb"], enums.VERB)
_ITEM: Final = _precompute_enum_fields(_MOVE["item"], enums.ITEM)
_DIRECTION: Final = _precompute_enum_fields(_MOVE["direction"], enums.DIRECTION)
_THROW: Final = _precompute_enum_fields(_MOVE["throw"], enums.THROW)
_MOVE_CARDS: Final = _precompute_card_fields(_MOVE["cards"])


@final
class ViewEncoder:
    """Encodes one game's views, and caches the rules and the unchanged players and lands."""

    def __init__(self) -> None:
        self._rules: HouseRules | None = None
        self._rules_bytes = b""
        self._lands: dict[int, LandView] = {}
        self._lands_bytes: dict[int, Encoded] = {}
        self._players: tuple[PlayerView, ...] = ()
        self._players_bytes: list[Encoded] = []

    def encode(self, view: View, with_previews: bool = False) -> Encoded:
        if view.rules is not self._rules:
            rules = pieces.write_rules(view.rules).SerializeToString()
            self._rules, self._rules_bytes = view.rules, encode_bytes_field(_VIEW["rules"], rules)
        if view.players != self._players:
            self._update_players(view.players)
        if view.lands != self._lands:
            self._update_lands(view.lands)
        parts = _encode_uncached_fields(view)
        if view.legal:
            parts += _encode_legal_moves(view, with_previews)
        parts.append(self._rules_bytes)
        parts += self._players_bytes
        parts += self._lands_bytes.values()
        return b"".join(parts)

    def _update_players(self, players: tuple[PlayerView, ...]) -> None:
        self._players_bytes = [
            self._players_bytes[seat]
            if seat < len(self._players) and player == self._players[seat]
            else encode_bytes_field(_VIEW["players"], _encode_player(player))
            for seat, player in enumerate(players)
        ]
        self._players = players

    def _update_lands(self, lands: dict[int, LandView]) -> None:
        self._lands_bytes = {
            cell: self._lands_bytes[cell]
            if self._lands.get(cell) is land
            else encode_bytes_field(_VIEW["lands"], _encode_land_entry(cell, land))
            for cell, land in lands.items()
        }
        self._lands = lands


def write_view(view: View, with_previews: bool = False) -> pb.GameView:
    return pb.GameView.FromString(ViewEncoder().encode(view, with_previews))


def _encode_uncached_fields(view: View) -> list[Encoded]:
    parts = [
        encode_varint_field(_VIEW["seat"], view.seat),
        _PHASE[view.phase],
        encode_nonzero_field(_VIEW["turn"], view.turn),
        encode_varint_field(_VIEW["to_act"], view.to_act),
        encode_varint_field(_VIEW["blessed"], view.blessed),
        encode_nonzero_field(_VIEW["deck_size"], view.deck_size),
        encode_nonzero_field(_VIEW["item_deck_size"], view.item_deck_size),
        encode_nonzero_field(_VIEW["steps"], view.steps),
        encode_nonzero_field(_VIEW["toll_due"], view.toll_due),
        encode_packed_field(_VIEW["items"], [_ITEM_NUMBERS[item] for item in view.items]),
        encode_packed_field(_VIEW["used_items"], [_ITEM_NUMBERS[item] for item in view.used_items]),
    ]
    parts += [_HAND[card] for card in view.hand]
    if view.resigned:
        parts.append(encode_packed_field(_VIEW["resigned"], list(view.resigned)))
    if view.edited:
        parts.append(encode_packed_field(_VIEW["edited"], list(view.edited)))
    if view.attack:
        parts.append(encode_bytes_field(_VIEW["attack"], _encode_meld(view.attack)))
    if view.janken:
        parts.append(encode_bytes_field(_VIEW["janken"], _encode_janken(view.janken)))
    if view.result:
        parts.append(
            encode_bytes_field(
                _VIEW["result"], pieces.write_result(view.result).SerializeToString()
            )
        )
    return parts


def _encode_meld(meld: Meld) -> Encoded:
    return _MELD_KIND[meld.kind] + b"".join([_MELD_CARDS[card] for card in meld.cards])


def _encode_player(player: PlayerView) -> Encoded:
    parts = [
        encode_nonzero_field(_PLAYER["money"], player.money),
        encode_nonzero_field(_PLAYER["cell"], player.cell),
        _HEADING[player.direction],
        encode_nonzero_field(_PLAYER["hand_size"], player.hand_size),
        encode_nonzero_field(_PLAYER["item_count"], player.item_count),
        _CATAPULT[player.catapult] if player.catapult else b"",
    ]
    parts += [_EFFECTS[item] for item in player.effects]
    return b"".join(parts)


def _encode_land_entry(cell: int, land: LandView) -> Encoded:
    parts = [
        encode_nonzero_field(_LAND["owner"], land.owner),
        encode_bytes_field(_LAND["meld"], _encode_meld(land.meld)),
        encode_nonzero_field(_LAND["buried_count"], land.buried_count),
        _LOCK[land.lock],
        encode_nonzero_field(_LAND["toll"], land.toll),
    ]
    parts += [_BURIED[card] for card in land.buried_seen]
    return encode_varint_field(_LANDS_ENTRY["key"], cell) + encode_bytes_field(
        _LANDS_ENTRY["value"], b"".join(parts)
    )


def _encode_janken(janken: JankenView) -> Encoded:
    cell, ties = (
        encode_varint_field(_JANKEN["cell"], janken.cell),
        encode_varint_field(_JANKEN["ties"], janken.ties),
    )
    return cell + ties + _OWN_THROW[janken.own_throw]


def _encode_legal_moves(view: View, with_previews: bool) -> list[Encoded]:
    parts, field = [], _VIEW["legal_moves"]
    previews = encode_preview_fields(view) if with_previews else [b""] * len(view.legal)
    for index, move in enumerate(view.legal):
        laid = get_resulting_meld(view, move)
        fields = _encode_legal_move(move, laid.kind if laid else None)
        parts.append(encode_bytes_field(field, fields + previews[index]))
    if with_previews:
        parts.append(encode_packed_field(_VIEW["suggestions"], suggest_melds(view)))
    return parts


@lru_cache(MAX_CACHED_MOVES)
def _encode_legal_move(move: Move, laid: MeldKind | None) -> Encoded:
    text = encode_bytes_field(_LEGAL_MOVE["text"], str(move).encode())
    return text + encode_bytes_field(_LEGAL_MOVE["move"], _encode_move(move)) + _LAID_KIND[laid]


def _encode_move(move: Move) -> Encoded:
    parts = [
        _VERB[move.verb],
        _ITEM[move.item],
        _DIRECTION[move.direction],
        _THROW[move.throw],
        encode_varint_field(_MOVE["seat"], move.seat),
        encode_varint_field(_MOVE["cell"], move.cell),
    ]
    parts += [_MOVE_CARDS[card] for card in move.cards]
    return b"".join(parts)
