"""Describe each legal move's effect, using only the server's preview of the move."""

from collections.abc import Sequence

from goldtower.v1 import game_pb2 as pb
from goldtower_cli.formatting.narration import DIRECTION_NAMES, MELD_NAMES, PLACE_NAMES
from goldtower_cli.runtime.localization import format_item_name, join_list, tr
from goldtower_engine import Move, Verb, View
from goldtower_engine.suggestions import get_resulting_meld
from goldtower_sdk import enums
from goldtower_sdk.pieces import read_card, read_move


class MovePreviews:
    """Describes a view's legal moves."""

    def __init__(self, view: View, names: Sequence[str], legal: Sequence[pb.LegalMove]) -> None:
        self._view = view
        self._names = names
        self._previews = {read_move(each.move): each.preview for each in legal}

    def is_wasted(self, move: Move) -> bool:
        return self._previews[move].is_wasted

    def describe(self, move: Move) -> str:
        preview = self._previews[move]
        if preview.is_wasted:
            return tr("preview.wasted")
        facts = [self._describe_action(move, preview), *self._describe_stops(move, preview.stops)]
        facts += [
            self._describe_payment(move, preview),
            self._describe_gain(move, preview),
            self._describe_land_change(move, preview),
        ]
        if preview.HasField("result"):
            place = preview.result.places[self._view.seat or 0]
            facts.append(tr("preview.ends", place=PLACE_NAMES[place]))
        return join_list(filter(None, facts)) or tr("preview.keep") * (move.verb is Verb.PASS)

    def _describe_action(self, move: Move, preview: pb.Preview) -> str:
        if meld := get_resulting_meld(self._view, move):
            return MELD_NAMES[meld.kind]
        if move.direction:
            return DIRECTION_NAMES[move.direction]
        if move.throw:
            return tr("menu.throw", throw=tr(f"throw.{move.throw}"))
        if move.verb is Verb.LOAD:
            return tr("preview.load")
        if move.verb is Verb.ROLL and not preview.stops:
            return tr("preview.roll")
        if not preview.HasField("effect_on"):
            return ""
        if move.seat is None:
            return tr(f"item_does.{move.item}")
        cell = self._view.players[preview.effect_on].cell
        return tr("preview.effect_on", name=self._format_seat_name(preview.effect_on), cell=cell)

    def _describe_stops(self, move: Move, stops: Sequence[pb.Stop]) -> list[str]:
        if not stops:
            return []
        if len(stops) == 1:
            (stop,) = stops
            terrain = tr(f"terrain.{self._view.rules.board[stop.cell]}")
            facts = [tr("preview.to", cell=stop.cell, terrain=terrain)]
            facts.append(tr("toll", amount=stop.toll) * bool(stop.toll))
        else:
            facts = [tr("preview.between", first=stops[0].cell, last=stops[-1].cell)]
            tolls = [
                tr("preview.toll_at", amount=toll_stop.toll, cell=toll_stop.cell)
                for toll_stop in stops
                if toll_stop.toll
            ]
            facts.append(tr("preview.tolls", tolls=join_list(tolls)) * bool(tolls))
        chance = sum(stop.chance for stop in stops if stop.ends_game)
        if chance and move.verb is Verb.ROLL:
            facts.append(tr("preview.may_end", chance=f"{chance:.0%}"))
        return facts

    def _describe_payment(self, move: Move, preview: pb.Preview) -> str:
        if preview.waived_by:
            return tr("preview.waived", item=format_item_name(enums.ITEM.read(preview.waived_by)))
        for seat, amount in enumerate(preview.cash):
            if amount > 0 and seat != self._view.seat:
                return tr("preview.pay", amount=amount, name=self._names[seat])
        return tr("preview.no_cash") * (move.verb is Verb.PAY and bool(preview.cash))

    def _describe_gain(self, move: Move, preview: pb.Preview) -> str:
        cash = preview.cash[self._view.seat or 0] if preview.cash else 0
        gains = [
            tr("money", amount=cash) * (cash > 0),
            tr("card_count", count=preview.cards_gained) * bool(preview.cards_gained),
            tr("item_count", count=preview.items_gained) * bool(preview.items_gained),
        ]
        if not any(gains) or preview.HasField("effect_on"):  # The effect's text includes it.
            return ""
        gains_text = tr("preview.plus").join(filter(None, gains))
        if move.seat is None:
            return tr("preview.get", haul=gains_text)
        return tr("preview.get_from", haul=gains_text, name=self._names[move.seat])

    def _describe_land_change(self, move: Move, preview: pb.Preview) -> str:
        if preview.HasField("stake"):
            return self._describe_stake(move, preview.stake)
        if not preview.HasField("land"):
            return ""
        after, before = preview.land, self._view.lands.get(preview.land.cell)
        if before is None or before.toll == after.toll:
            toll = tr("toll", amount=after.toll)
        else:
            toll = tr("preview.toll_change", before=before.toll, after=after.toll)
        if before is None or move.cards:
            return toll
        if after.HasField("shot"):
            change = tr(
                "preview.shoot",
                card=read_card(after.shot),
                land=self._describe_owned_land(after.cell),
            )
        elif after.owner == before.owner:
            change = self._describe_owned_land(after.cell) * (move.cell is not None)
        elif after.owner == self._view.seat:
            change = tr("preview.take", land=self._describe_owned_land(after.cell))
        else:
            change = tr("preview.lose", cell=after.cell, name=self._names[after.owner])
        return join_list(filter(None, [change, toll]))

    def _describe_stake(self, move: Move, stake: pb.LandPreview) -> str:
        if move.item:
            return tr(
                "preview.play_for", land=self._describe_owned_land(stake.cell), amount=stake.toll
            )
        # In janken the question names the stake, which is the same for every throw.
        return "" if move.throw else tr("preview.if_won", cell=stake.cell, amount=stake.toll)

    def _describe_owned_land(self, cell: int) -> str:
        land = self._view.lands[cell]
        key = "preview.own_land" if land.owner == self._view.seat else "preview.land"
        return tr(key, name=self._names[land.owner], meld=land.meld)

    def _format_seat_name(self, seat: int) -> str:
        return tr("event.you") if seat == self._view.seat else self._names[seat]
