"""The dispatch tables: the verbs that each phase accepts, and each verb's `Action`."""

from typing import Final

from goldtower_engine.actions import (
    battles,
    catapults,
    claims,
    edits,
    ending,
    item_uses,
    janken,
    turns,
    walking,
)
from goldtower_engine.actions.action import MoveContext
from goldtower_engine.errors import IllegalMove
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.moves import Move, Verb, check_syntax
from goldtower_engine.state import Phase, State

ACTIONS: Final = {
    Verb.ROLL: walking.ROLL,
    Verb.GO: walking.GO,
    Verb.PASS: turns.PASS,
    Verb.CLAIM: claims.CLAIM,
    Verb.TUCK: claims.TUCK,
    Verb.REPLACE: edits.REPLACE,
    Verb.EXTEND: edits.EXTEND,
    Verb.PAY: battles.PAY,
    Verb.ATTACK: battles.ATTACK,
    Verb.YIELD: battles.YIELD,
    Verb.LOAD: catapults.LOAD,
    Verb.FIRE: catapults.FIRE,
    Verb.USE: item_uses.USE,
    Verb.THROW: janken.THROW,
    Verb.DECLARE: ending.DECLARE,
    Verb.RESIGN: ending.RESIGN,
}

# The first verb of a phase is its default: always legal, and it spends no card.
PHASES: Final = {
    Phase.START: (Verb.ROLL, Verb.USE, Verb.REPLACE, Verb.EXTEND),
    Phase.DIRECTION: (Verb.GO,),
    Phase.LANDMARK: (Verb.PASS, Verb.REPLACE, Verb.EXTEND),
    Phase.CLAIM: (Verb.PASS, Verb.CLAIM),
    Phase.OWN_LAND: (Verb.PASS, Verb.REPLACE, Verb.EXTEND, Verb.TUCK),
    Phase.TOLL: (Verb.PAY, Verb.ATTACK),
    Phase.BATTLE: (Verb.YIELD, Verb.REPLACE, Verb.EXTEND),
    Phase.CATAPULT: (Verb.PASS, Verb.LOAD, Verb.FIRE),
    Phase.JANKEN: (Verb.THROW,),
}
ANY_PHASE_VERBS: Final = (Verb.DECLARE, Verb.RESIGN)


_ACTIONS_BY_PHASE: Final = {
    phase: [ACTIONS[verb] for verb in (*verbs, Verb.DECLARE)] for phase, verbs in PHASES.items()
}


def list_legal_moves(state: State) -> list[Move]:
    moves: list[Move] = []
    if state.phase is not Phase.OVER:
        for action in _ACTIONS_BY_PHASE[state.phase]:
            moves.extend(action.options(state))
    return moves


def apply_move(state: State, move: Move, context: MoveContext) -> None:
    """Apply `move` without validation. The caller guarantees that it is legal."""
    ACTIONS[move.verb].apply(state, move, context)


def check_move(state: State, move: Move) -> None:
    check_syntax(move)
    if state.phase is Phase.OVER:
        raise IllegalMove(MessageTemplate("game_over", "the game is over"))
    verbs = PHASES[state.phase]
    if move.verb not in verbs + ANY_PHASE_VERBS:
        template = MessageTemplate(
            "verb_not_in_phase", "you cannot {verb} now: {phase} takes {verbs}"
        )
        phase = f"the {state.phase} phase"  # Distinguishes the "claim" phase from the verb.
        raise IllegalMove(template.fill(verb=move.verb, phase=phase, verbs=" or ".join(verbs)))
    ACTIONS[move.verb].check(state, move)
