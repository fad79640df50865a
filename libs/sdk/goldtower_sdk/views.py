"""Converts a proto `GameView` to an engine `View`."""

from goldtower.v1 import game_pb2 as pb
from goldtower_engine import JankenView, LandView, PlayerView, View
from goldtower_engine.versions import FIRST_VERSION
from goldtower_sdk import enums, pieces


def read_view(view: pb.GameView) -> View:
    """Convert a proto `GameView` to an engine `View`."""
    return View(
        seat=view.seat if view.HasField("seat") else None,
        rules=pieces.read_rules(view.rules, default_version=FIRST_VERSION),
        phase=enums.PHASE.read(view.phase),
        turn=view.turn,
        to_act=view.to_act if view.HasField("to_act") else None,
        players=tuple(_read_player(player) for player in view.players),
        hand=pieces.read_cards(view.hand),
        items=pieces.read_items(view.items),
        lands={cell: _read_land(view.lands[cell]) for cell in sorted(view.lands)},
        blessed=view.blessed if view.HasField("blessed") else None,
        deck_size=view.deck_size,
        item_deck_size=view.item_deck_size,
        used_items=pieces.read_items(view.used_items),
        resigned=tuple(view.resigned),
        edited=tuple(view.edited),
        steps=view.steps,
        toll_due=view.toll_due,
        attack=pieces.read_meld(view.attack) if view.HasField("attack") else None,
        janken=_read_janken(view.janken) if view.HasField("janken") else None,
        legal=tuple(pieces.read_move(legal.move) for legal in view.legal_moves),
        result=pieces.read_result(view.result) if view.HasField("result") else None,
    )


def _read_player(player: pb.PlayerView) -> PlayerView:
    return PlayerView(
        money=player.money,
        cell=player.cell,
        direction=enums.DIRECTION.read_optional(player.direction),
        hand_size=player.hand_size,
        item_count=player.item_count,
        catapult=pieces.read_card(player.catapult) if player.HasField("catapult") else None,
        effects=pieces.read_items(player.effects),
    )


def _read_land(land: pb.LandView) -> LandView:
    return LandView(
        owner=land.owner,
        meld=pieces.read_meld(land.meld),
        buried_count=land.buried_count,
        buried_seen=pieces.read_cards(land.buried_seen),
        lock=enums.MELD_KIND.read_optional(land.lock),
        toll=land.toll,
    )


def _read_janken(janken: pb.JankenView) -> JankenView:
    return JankenView(janken.cell, janken.ties, enums.THROW.read_optional(janken.own_throw))
