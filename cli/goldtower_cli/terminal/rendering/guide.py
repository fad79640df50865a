"""The help texts: the rules in brief, the items, and the question for each decision."""

from collections.abc import Sequence
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.formatting.narration import MELD_NAMES
from goldtower_cli.runtime.localization import tr
from goldtower_engine import HouseRules, Item, LockRule, Phase, Terrain, View

WELCOME: Final = tr("guide.welcome", goal="{goal}")
HELP: Final = tr("guide.help")
SPECTATOR_HELP: Final = tr("guide.spectator_help")
HINTS: Final = tr("guide.hints")
RANKED: Final = tr("guide.ranked")
RULES: Final = tr("guide.rules")
ITEM_DESCRIPTIONS: Final = {
    item: tr("guide.item_note", name=tr(f"item.{item}"), does=tr(f"item_does.{item}"))
    for item in Item
}


def describe_house_rules(rules: HouseRules) -> str:
    """Describe how `rules` differ from the standard rules. Return "" if they do not."""
    defaults = HouseRules()
    changes = {
        tr("house_rules.goal", amount=rules.goal_money): rules.goal_money != defaults.goal_money,
        tr("house_rules.start", amount=rules.start_money): rules.start_money is not None,
        tr("house_rules.board", cells=len(rules.board)): rules.board != defaults.board,
        tr("house_rules.lock"): rules.lock is LockRule.COUNT,
        tr("house_rules.declare"): rules.declare_goal,
    }
    changed = tr("house_rules.separator").join(each for each, applies in changes.items() if applies)
    return tr("house_rules.changed", changes=changed) if changed else ""


def format_question(view: View, names: Sequence[str]) -> str:
    """Return the prompt for the player's current decision, with the relevant facts."""
    cell = view.players[view.turn].cell
    land, rule = view.lands.get(cell), _describe_land_rule(view, cell)
    match view.phase:
        case Phase.DIRECTION:
            return tr("question.direction")
        case Phase.LANDMARK:
            return tr("question.landmark")
        case Phase.CLAIM:
            return tr("question.claim", cell=cell) + rule
        case Phase.OWN_LAND if land:
            return tr("question.own_land", cell=cell, meld=land.meld, toll=land.toll) + rule
        case Phase.TOLL if land:
            return tr("question.toll", name=names[land.owner], cell=cell, meld=land.meld) + rule
        case Phase.BATTLE if land and view.seat == view.turn:
            return tr("question.attack", own=view.attack, other=land.meld) + rule
        case Phase.BATTLE if land:
            return tr("question.defend", cell=cell, own=land.meld, other=view.attack) + rule
        case Phase.CATAPULT if view.players[view.turn].catapult:
            return tr("question.fire")
        case Phase.CATAPULT:
            return tr("question.load")
        case Phase.JANKEN if view.janken:
            stake = view.lands[view.janken.cell]
            key = "question.janken" if view.seat == view.turn else "question.janken_defend"
            opponent = names[stake.owner if view.seat == view.turn else view.turn]
            return tr(key, cell=view.janken.cell, name=opponent, meld=stake.meld, toll=stake.toll)
    return tr("question.start")


def format_lesson(guidance: pb.Guidance) -> str:
    """Return the guided match's lesson for a decision, or "" if there is none."""
    if not guidance.lesson or guidance.lesson not in pb.Lesson.values():
        return ""
    name = pb.Lesson.Name(guidance.lesson).removeprefix("LESSON_")
    return tr(f"lesson.{name.lower().replace('_', '-')}")


def explain_forced_move(view: View) -> str:
    """Return a sentence that explains why the player has only one legal move."""
    if view.phase in (Phase.TOLL, Phase.BATTLE):
        return tr("forced.beaten")
    if view.phase is Phase.LANDMARK:
        return tr("forced.landmark")
    return tr("forced.other")


def _describe_land_rule(view: View, cell: int) -> str:
    land = view.lands.get(cell)
    if view.rules.board[cell] is Terrain.REVERSED:
        return tr("land_rule.reversed")
    if land and land.lock and view.rules.lock is LockRule.COUNT:
        return tr("land_rule.count", size=land.lock.size)
    if land and land.lock:
        return tr("land_rule.locked", kind=MELD_NAMES[land.lock])
    if view.rules.board[cell] is Terrain.LOCKED:
        return tr("land_rule.will_lock")
    return ""
