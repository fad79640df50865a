"""Build short menus of the legal moves, with the best move of each kind first."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from goldtower_cli.formatting.narration import MELD_NAMES
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.match.previews import MovePreviews
from goldtower_cli.terminal.rendering.board import describe_land
from goldtower_cli.terminal.rendering.guide import ITEM_DESCRIPTIONS
from goldtower_engine import Item, Meld, Move, Verb, View
from goldtower_engine.suggestions import get_resulting_meld

MAX_MENU_LENGTH: Final = 12
MAX_SUGGESTIONS: Final = 5
_MELD_VERBS: Final = (Verb.CLAIM, Verb.ATTACK, Verb.REPLACE, Verb.EXTEND)
_DECLINING_VERBS: Final = (Verb.PASS, Verb.PAY, Verb.YIELD)


@dataclass(frozen=True)
class MenuEntry:
    """One line of a menu. Its `target` is a move or a submenu."""

    label: str
    note: str
    target: Move | list[MenuEntry]


class MenuBuilder:
    """Groups a view's legal moves into nested menus."""

    def __init__(self, view: View, names: Sequence[str], previews: MovePreviews) -> None:
        self._previews = previews
        self._view = view
        self._names = names
        self._current_cell = view.players[view.turn].cell

    def build_menu(self, moves: Iterable[Move]) -> list[MenuEntry]:
        by_verb = _group_moves(moves, lambda move: move.verb)
        melds = [move for verb in _MELD_VERBS for move in by_verb.pop(verb, [])]
        declining = [move for verb in _DECLINING_VERBS for move in by_verb.pop(verb, [])]
        choices = [
            choice for group in by_verb.values() for choice in self._build_verb_entries(group)
        ]
        by_cell = _group_moves(melds, lambda move: move.cell)
        if len(by_cell) > 1 or (melds and Verb.ROLL in by_verb):
            edits = [
                MenuEntry(
                    tr("menu.strengthen", cell=cell),
                    self._describe_land(cell),
                    self._build_meld_entries(group),
                )
                for cell, group in by_cell.items()
            ]
            choices += edits
        else:
            choices = self._build_meld_entries(melds) + choices
        return _paginate_menu(choices, [self._build_entry(move) for move in declining])

    def build_guided_menu(self, text: str) -> list[MenuEntry]:
        """Return a menu of the guided match's suggested move, with a submenu of all moves."""
        legal = self._view.legal
        guided_choices = [self._build_entry(move) for move in legal if str(move) == text]
        if len(legal) == 1:
            return guided_choices
        return [
            *guided_choices,
            MenuEntry(tr("menu.others"), tr("menu.others_note"), self.build_menu(legal)),
        ]

    def _build_verb_entries(self, moves: list[Move]) -> list[MenuEntry]:
        verb = moves[0].verb
        if verb is Verb.USE:
            by_item = _group_moves(moves, lambda move: move.item or Item.WILD)
            return [self._build_item_entry(item, uses) for item, uses in by_item.items()]
        choices = [self._build_entry(move) for move in moves]
        if verb in (Verb.TUCK, Verb.LOAD) and len(moves) > 1:
            return [MenuEntry(tr(f"menu.{verb}"), choices[0].note, _paginate_menu(choices))]
        return choices

    def _build_item_entry(self, item: Item, uses: list[Move]) -> MenuEntry:
        choices = [self._build_entry(use) for use in uses]
        if len(uses) > 1 and not all(map(self._previews.is_wasted, uses)):
            return MenuEntry(f"use {item}…", ITEM_DESCRIPTIONS[item], _paginate_menu(choices))
        description = choices[0].note or tr(f"item_does.{item}")
        note = tr("guide.item_note", name=tr(f"item.{item}"), does=description)
        if len(uses) > 1:
            return MenuEntry(f"use {item}…", note, _paginate_menu(choices))
        return MenuEntry(choices[0].label, note, uses[0])

    def _build_meld_entries(self, moves: list[Move]) -> list[MenuEntry]:
        ranked = sorted(moves, key=self._rank_meld_move, reverse=True)
        if len(ranked) <= MAX_SUGGESTIONS + 1:
            return [self._build_entry(move) for move in ranked]
        by_kind = _group_moves(ranked, lambda move: self._get_resulting_meld(move).kind)
        kinds = [
            MenuEntry(
                f"{MELD_NAMES[kind]}…",
                tr("menu.ways", count=len(group)),
                _paginate_menu([*map(self._build_entry, group)]),
            )
            for kind, group in by_kind.items()
        ]
        best = [self._build_entry(group[0]) for group in by_kind.values()][:MAX_SUGGESTIONS]
        all_melds_menu = kinds[0].target if len(kinds) == 1 else kinds
        label = tr("menu.all_melds", count=len(moves))
        return [*best, MenuEntry(label, tr("menu.type_cards"), all_melds_menu)]

    def _get_resulting_meld(self, move: Move) -> Meld:
        meld = get_resulting_meld(self._view, move)
        assert meld is not None
        return meld

    def _rank_meld_move(self, move: Move) -> tuple[int, int, int]:
        """Return a sort key: the meld's kind, then fewest wilds used, then its number."""
        terrain = self._view.rules.board[self._current_cell if move.cell is None else move.cell]
        meld = self._get_resulting_meld(move)
        return meld.rank, -sum(card.is_wild for card in move.cards), meld.get_best_number(terrain)

    def _build_entry(self, move: Move) -> MenuEntry:
        return MenuEntry(str(move), self._previews.describe(move), move)

    def _describe_land(self, cell: int | None) -> str:
        assert cell is not None
        return describe_land(self._view, cell, self._names).partition(" ")[2]


def _group_moves[Key: Hashable](
    moves: Iterable[Move], key: Callable[[Move], Key]
) -> dict[Key, list[Move]]:
    groups: defaultdict[Key, list[Move]] = defaultdict(list)
    for move in moves:
        groups[key(move)].append(move)
    return dict(groups)


def _paginate_menu(
    choices: list[MenuEntry], pinned_choices: Sequence[MenuEntry] = ()
) -> list[MenuEntry]:
    """Return the first page of `choices`, with a link to the next page and `pinned_choices`."""
    capacity = MAX_MENU_LENGTH - len(pinned_choices)
    if len(choices) > capacity:
        rest = choices[capacity - 1 :]
        choices = [
            *choices[: capacity - 1],
            MenuEntry(tr("menu.more", count=len(rest)), "", _paginate_menu(rest)),
        ]
    return [*choices, *pinned_choices]
