"""The `replace` and `extend` moves, on the player's own lands and in battles."""

from typing import Final

from goldtower_engine import events
from goldtower_engine.actions.action import Action, MoveContext
from goldtower_engine.actions.meld_comparison import check_meld_wins, filter_winning_melds
from goldtower_engine.actions.turns import finish_stop
from goldtower_engine.errors import IllegalMove
from goldtower_engine.hands import list_added_cards, list_extensions, list_melds
from goldtower_engine.items import Item
from goldtower_engine.melds import Meld, get_meld
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb
from goldtower_engine.state import Phase, State


def list_editable_cells(state: State) -> list[int]:
    if state.phase is Phase.LANDMARK:
        return state.list_owned_cells(state.turn)
    if state.phase is not Phase.START:
        return [state.current_cell]
    if Item.DICTATORSHIP in state.actor.effects:
        return [cell for cell in state.list_owned_cells(state.turn) if cell not in state.edited]
    return []


def get_opposing_melds(state: State, cell: int) -> tuple[Meld, Meld]:
    """Return the meld that the actor edits, and the meld that the result must beat."""
    on_top = state.lands[cell].meld
    if state.attack is None:
        return on_top, on_top
    return (state.attack, on_top) if state.to_act == state.turn else (on_top, state.attack)


def _list_replacements(state: State) -> list[Move]:
    cells = list_editable_cells(state)
    melds = list_melds(state.actor.hand, state.actor.wilds) if cells else []
    moves: list[Move] = []
    for cell in cells:
        _, to_beat = get_opposing_melds(state, cell)
        for meld in filter_winning_melds(state, cell, melds, to_beat):
            moves.append(Move(Verb.REPLACE, cell=cell, cards=meld.cards))
    return moves


def _list_extend_moves(state: State) -> list[Move]:
    moves: list[Move] = []
    for cell in list_editable_cells(state):
        own, to_beat = get_opposing_melds(state, cell)
        longer = list_extensions(own, state.actor.hand, state.actor.wilds)
        for meld in filter_winning_melds(state, cell, longer, to_beat):
            moves.append(Move(Verb.EXTEND, cell=cell, cards=list_added_cards(meld, own)))
    return moves


def _build_edited_meld(move: Move, own: Meld) -> Meld:
    return get_meld(move.cards + own.cards if move.verb is Verb.EXTEND else move.cards)


def _explain_not_editable(state: State, cell: int) -> str:
    if state.phase in (Phase.OWN_LAND, Phase.BATTLE):
        return MessageTemplate(
            "edit_wrong_cell", "you can strengthen only @{cell} now", cell=state.current_cell
        )
    if state.phase is Phase.START and Item.DICTATORSHIP not in state.actor.effects:
        return MessageTemplate(
            "edit_before_roll", "only dictatorship lets you edit a land before you roll"
        )
    if cell not in state.list_owned_cells(state.turn):
        return MessageTemplate("land_not_own", "@{cell} is not your land", cell=cell)
    return MessageTemplate(
        "land_already_edited", "you have already edited @{cell} in this turn", cell=cell
    )


def _check_edit(state: State, move: Move) -> None:
    assert move.cell is not None
    if move.cell not in list_editable_cells(state):
        raise IllegalMove(_explain_not_editable(state, move.cell))
    state.actor.check_has_cards(move.cards)
    own, to_beat = get_opposing_melds(state, move.cell)
    check_meld_wins(state, move.cell, _build_edited_meld(move, own), to_beat)


def _apply_edit(state: State, move: Move, context: MoveContext) -> None:
    assert move.cell is not None
    land = state.lands[move.cell]
    own, _ = get_opposing_melds(state, move.cell)
    meld = _build_edited_meld(move, own)
    state.actor.spend(move.cards)
    if move.verb is Verb.REPLACE:
        land = state.lands[move.cell] = land.bury_meld(own)
    if state.to_act == land.owner:
        state.lands[move.cell] = land.replace_meld(meld)
        if context.collects_events:
            context.emit(events.Strengthened(state.to_act, move.cell, meld))
    else:
        state.attack = meld
        if context.collects_events:
            context.emit(events.Attacked(state.to_act, move.cell, meld))

    if state.phase is Phase.BATTLE:
        state.prompt_seat(state.turn if state.to_act == land.owner else land.owner, Phase.BATTLE)
    elif state.phase is Phase.START:
        state.edited.add(move.cell)
    else:
        finish_stop(state, context)


REPLACE: Final[Action] = Action(_list_replacements, _apply_edit, _check_edit)
EXTEND: Final[Action] = Action(_list_extend_moves, _apply_edit, _check_edit)
