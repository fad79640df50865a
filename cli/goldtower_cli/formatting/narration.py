"""Format game events as sentences."""

from collections.abc import Collection, Sequence
from typing import Final

from goldtower_cli.runtime.localization import format_item_name, join_list, tr
from goldtower_engine import (
    LANDMARKS,
    Card,
    Direction,
    Ending,
    Item,
    Meld,
    MeldKind,
    Terrain,
    events,
)
from goldtower_engine.actions.janken import MAX_TIES

MELD_NAMES: Final = {kind: tr(f"meld.{kind}") for kind in MeldKind}
DIRECTION_NAMES: Final = {direction: tr(f"direction.{direction}") for direction in Direction}
ENDING_NAMES: Final = {ending: tr(f"ending.{ending}") for ending in Ending}
PLACE_NAMES: Final = {place: tr(f"place.{place}") for place in range(1, 5)}


class Narrator:
    """Describes events in the past tense, which reads the same for "you" as for a name."""

    def __init__(
        self,
        names: Sequence[str],
        board: Sequence[Terrain],
        own_seat: int | None = None,
        dropped: Collection[int] = (),
    ) -> None:
        self._names = names
        self._object_names = [
            tr("event.you") if seat == own_seat else name for seat, name in enumerate(names)
        ]
        self._board = board
        self._dropped_seats = dropped
        self._previous_event = events.Event()

    def format_lines(self, event: events.Event) -> list[str]:
        """Return the lines for `event`. A turn start is a heading; other events are indented."""
        previous, self._previous_event = self._previous_event, event
        if isinstance(event, events.Passed) and event == previous:  # At a land and its catapult.
            return []
        sentence = self.describe_event(event)
        if isinstance(event, events.TurnStarted | events.GameEnded):
            return ["", sentence]
        return [f"  {sentence}"] if sentence else []

    def describe_event(self, event: events.Event) -> str:
        """Return `event` as one sentence, or "" if adjacent events make it redundant."""
        object_names = self._object_names

        def format_for_seat(key: str, seat: int, **parameters: object) -> str:
            return tr(key, name=self._names[seat], **parameters)

        match event:
            case events.TurnStarted(seat):
                return format_for_seat("event.turn", seat)
            case events.Rolled(seat, dice):
                return format_for_seat("event.rolled", seat, dice=" + ".join(map(str, dice)))
            case events.DirectionChosen(seat, direction):
                return format_for_seat("event.set_off", seat, direction=DIRECTION_NAMES[direction])
            case events.Walked(seat, cells, stopped):
                key = "event.stopped" if stopped else "event.went_by"
                return format_for_seat(key, seat, place=self._describe_cell(cells[-1]))
            case events.Earned(seat, amount, _, Item() as item):
                return format_for_seat(
                    "event.earned", seat, amount=amount, source=format_item_name(item)
                )
            case events.Earned(seat, amount, landmark):
                source = tr("the_landmark", terrain=tr(f"terrain.{landmark}"))
                return format_for_seat("event.earned", seat, amount=amount, source=source)
            case events.Drew(seat, card_count, item_count, cards, items):
                return format_for_seat(
                    "event.drew",
                    seat,
                    haul=_format_cards_and_items(card_count, item_count, cards, items),
                )
            case events.Paid(seat, payee, amount, None):
                return format_for_seat("event.paid", seat, amount=amount, other=object_names[payee])
            case events.Paid(seat, payee, amount):
                return format_for_seat(
                    "event.took_money", payee, amount=amount, other=object_names[seat]
                )
            case events.TollWaived(seat, amount, item):
                return format_for_seat(
                    "event.toll_waived", seat, amount=amount, item=format_item_name(item)
                )
            case events.EffectEnded(seat, item) if item not in (Item.ONE_STEP, Item.TOLL_DODGE):
                return tr("event.wore_off", item=format_item_name(item), other=object_names[seat])
            case events.Passed(seat):
                return format_for_seat("event.passed", seat)
            case events.Claimed(seat, cell, meld):
                return format_for_seat(
                    "event.claimed", seat, cell=f"@{cell}", meld=_format_meld(meld)
                )
            case events.Strengthened(seat, cell, meld):
                return format_for_seat(
                    "event.strengthened", seat, cell=f"@{cell}", meld=_format_meld(meld)
                )
            case events.Tucked(seat, cell, card):
                return format_for_seat(
                    "event.tucked", seat, cell=f"@{cell}", card=card or tr("event.a_card")
                )
            case events.Attacked(seat, cell, meld):
                return format_for_seat(
                    "event.attacked", seat, cell=f"@{cell}", meld=_format_meld(meld)
                )
            case events.Yielded(seat):
                return format_for_seat("event.yielded", seat)
            case events.LandTaken(seat, cell, victim):
                return format_for_seat(
                    "event.took_land", seat, cell=f"@{cell}", other=object_names[victim]
                )
            case events.CatapultLoaded(seat, card):
                return format_for_seat("event.loaded", seat, card=card)
            case events.CatapultFired(seat, _, cell, card):
                return format_for_seat("event.fired", seat, card=card, cell=f"@{cell}")
            case events.ItemUsed(seat, item, target, cell):
                target_text = (
                    "" if target is None else tr("event.used_on", other=object_names[target])
                )
                cell_text = "" if cell is None else tr("event.used_at", cell=f"@{cell}")
                return format_for_seat(
                    "event.used", seat, item=format_item_name(item), on=target_text, at=cell_text
                )
            case events.Stole(seat, victim, card_count, item_count, cards, items):
                stolen_text = _format_cards_and_items(card_count, item_count, cards, items)
                return format_for_seat(
                    "event.stole", seat, haul=stolen_text, other=object_names[victim]
                )
            case events.Threw(seat, throw):
                throw_text = tr(f"throw.{throw}" if throw else "event.a_throw")
                return format_for_seat("event.threw", seat, throw=throw_text)
            case events.ThrowsShown():
                return self._describe_throws(event)
            case events.Declared(seat):
                return format_for_seat("event.declared", seat)
            case events.Resigned(seat):
                return format_for_seat(
                    "event.dropped" if seat in self._dropped_seats else "event.resigned", seat
                )
            case events.GameEnded(result):
                return tr("event.game_over", ending=ENDING_NAMES[result.ending])
        return ""

    def _describe_cell(self, cell: int) -> str:
        terrain = self._board[cell]
        key = "board.landmark" if terrain in LANDMARKS else "board.land"
        return tr(key, cell=cell, terrain=tr(f"terrain.{terrain}"))

    def _describe_throws(self, event: events.ThrowsShown) -> str:
        if event.winner is not None:
            verdict = tr("event.janken_won", other=self._object_names[event.winner])
        else:
            verdict = tr("event.janken_tie" if event.ties < MAX_TIES else "event.janken_last_tie")
        return tr(
            "event.throws",
            name=self._names[event.seat],
            throw=tr(f"throw.{event.throw}"),
            other=self._object_names[event.owner],
            other_throw=tr(f"throw.{event.owner_throw}"),
            verdict=verdict,
        )


def _format_meld(meld: Meld) -> str:
    return tr("event.meld", cards=meld, kind=MELD_NAMES[meld.kind])


def _format_cards_and_items(
    card_count: int, item_count: int, cards: Sequence[Card], items: Sequence[Item]
) -> str:
    item_names = join_list(tr("event.the_item", item=format_item_name(item)) for item in items)
    first = " ".join(map(str, cards)) or _format_count("card_count", card_count)
    second = item_names or _format_count("item_count", item_count)
    if first and second:
        return tr("event.both", first=first, second=second)
    return first or second or tr("event.nothing")


def _format_count(key: str, count: int) -> str:
    return tr(key, count=count) if count else ""
