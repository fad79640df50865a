"""The house-rule flags of the commands that start a game."""

from typing import Annotated, Any, Final

import typer

from goldtower_cli.flags.client_flags import validate_encodable
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import describe_game_error, tr
from goldtower_engine import BadRules, HouseRules, LockRule, Terrain, Unreadable
from goldtower_engine.text import fold_text, parse_enum

_PANEL: Final = tr("help.panel.house_rules")


def _build_option(help_text: str, *names: str, **kwargs: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=_PANEL, **kwargs)


GoalMoney = Annotated[int | None, _build_option(tr("help.goal_money"))]
StartMoney = Annotated[int | None, _build_option(tr("help.start_money"))]
Board = Annotated[str | None, _build_option(tr("help.board"), callback=validate_encodable)]
Lock = Annotated[LockRule | None, _build_option(tr("help.lock"), case_sensitive=False)]
DeclareGoal = Annotated[bool, _build_option(tr("help.declare_goal"), "--declare-goal")]


def build_house_rules(
    goal_money: int | None,
    start_money: int | None,
    board: str | None,
    lock: LockRule | None,
    declare_goal: bool,
) -> HouseRules | None:
    """Return the house rules that the flags specify, or None if no flag was given."""
    flags: dict[str, Any] = {
        "goal_money": goal_money,
        "start_money": start_money,
        "board": None if board is None else _parse_terrains(board),
        "lock": lock,
        "declare_goal": declare_goal or None,
    }
    overrides = {rule: value for rule, value in flags.items() if value is not None}
    try:
        return HouseRules(**overrides) if overrides else None
    except BadRules as error:
        exit_with_error(describe_game_error(error), EXIT_BAD_INPUT)


def _parse_terrains(text: str) -> tuple[Terrain, ...]:
    words = fold_text(text).replace(",", " ").split()
    try:
        return tuple(parse_enum(Terrain, word, "a terrain") for word in words)
    except Unreadable as error:
        exit_with_error(describe_game_error(error), EXIT_BAD_INPUT)
