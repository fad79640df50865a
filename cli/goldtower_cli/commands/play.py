"""`goldtower play`: the terminal client."""

from enum import StrEnum
from typing import Annotated, Any, Final

import typer

from goldtower_cli.flags import clock_flags, rule_flags
from goldtower_cli.flags.client_flags import (
    DEFAULT_PACE,
    DEFAULT_SERVER,
    Name,
    Pace,
    Server,
    validate_encodable,
)
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import tr
from goldtower_engine import HouseRules

_OPPONENTS_PANEL: Final = tr("help.panel.whom")
_ROOM_PANEL: Final = tr("help.panel.room")


class Level(StrEnum):
    RANDOM = "random"
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


def _build_option(panel: str, help_text: str, *names: str, **kwargs: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=panel, **kwargs)


def _validate_all_encodable(arguments: list[str] | None) -> list[str] | None:
    for argument in arguments or ():
        validate_encodable(argument)
    return arguments


def play(
    server: Server = DEFAULT_SERVER,
    name: Name = "",
    seats: Annotated[
        int | None,
        typer.Option(min=2, max=4, help=tr("help.seats")),
    ] = None,
    bot: Annotated[Level, typer.Option(case_sensitive=False, help=tr("help.bot"))] = Level.NORMAL,
    pace: Pace = DEFAULT_PACE,
    guided: Annotated[bool, _build_option(_OPPONENTS_PANEL, tr("help.guided"), "--guided")] = False,
    queue: Annotated[bool, _build_option(_OPPONENTS_PANEL, tr("help.queue"), "--queue")] = False,
    ranked: Annotated[bool, _build_option(_OPPONENTS_PANEL, tr("help.ranked"), "--ranked")] = False,
    new_room: Annotated[
        bool, _build_option(_OPPONENTS_PANEL, tr("help.new_room"), "--new-room")
    ] = False,
    room: Annotated[
        str | None,
        _build_option(
            _OPPONENTS_PANEL, tr("help.room"), metavar="CODE", callback=validate_encodable
        ),
    ] = None,
    match: Annotated[
        str | None,
        _build_option(
            _OPPONENTS_PANEL, tr("help.match"), metavar="ID", callback=validate_encodable
        ),
    ] = None,
    listed: Annotated[bool, _build_option(_ROOM_PANEL, tr("help.listed"), "--listed")] = False,
    invite: Annotated[
        list[str] | None,
        _build_option(
            _ROOM_PANEL, tr("help.invite"), metavar="NAME", callback=_validate_all_encodable
        ),
    ] = None,
    rated: Annotated[bool, _build_option(_ROOM_PANEL, tr("help.rated"), "--rated")] = False,
    hints: Annotated[bool, _build_option(_ROOM_PANEL, tr("help.hints"), "--hints")] = False,
    goal_money: rule_flags.GoalMoney = None,
    start_money: rule_flags.StartMoney = None,
    board: rule_flags.Board = None,
    lock: rule_flags.Lock = None,
    declare_goal: rule_flags.DeclareGoal = False,
    turn_seconds: clock_flags.TurnSeconds = None,
    reserve_seconds: clock_flags.ReserveSeconds = None,
    turn_days: clock_flags.TurnDays = None,
    reserve_days: clock_flags.ReserveDays = None,
) -> None:
    rules = rule_flags.build_house_rules(goal_money, start_money, board, lock, declare_goal)
    invited = tuple(invite or ())
    new_room = new_room or listed or bool(invited)
    joins_room, enters_match = room is not None, match is not None
    clock = turn_seconds, reserve_seconds, turn_days, reserve_days
    checks = {
        "flags.one_way": queue + ranked + new_room + joins_room + enters_match > 1,
        "flags.guided": guided
        and (queue or ranked or new_room or joins_room or enters_match or rules or seats),
        "flags.house_rules": rules and (queue or ranked or joins_room or enters_match),
        "flags.clock": any(each is not None for each in clock) and not new_room,
        "flags.hints": hints and not new_room,
        "flags.rated": rated and not new_room,
        "flags.rated_terms": rated and (hints or rules not in (None, HouseRules())),
        "flags.invite": not all(each.strip() for each in invited),
        "flags.too_many_invited": len(invited) >= (seats or 4),
        "flags.seats": (joins_room or enters_match) and seats,
        "flags.match": enters_match and not (match or "").strip(),
        "flags.code": joins_room and not (room or "").strip(" -"),
    }
    for message_key, is_violated in checks.items():
        if is_violated:
            exit_with_error(tr(message_key), EXIT_BAD_INPUT)
    clock_flags.validate_clock_flags(*clock)

    from goldtower_cli.runtime.event_loop import run_until_signal
    from goldtower_cli.terminal.play.play_loop import play_in_terminal
    from goldtower_cli.terminal.session.play_options import PlayOptions

    # A room that starts automatically defaults to the number of seats that it is likely to fill.
    starts_automatically = turn_days or listed or invited
    default_seat_count = (
        4 if new_room and not starts_automatically else max(2, len(invited) + 1 + listed)
    )
    options = PlayOptions(
        server,
        name,
        seats or min(4, default_seat_count),
        bot,
        pace,
        guided=guided,
        queue=queue,
        ranked=ranked,
        new_room=new_room,
        room=room or "",
        match=match or "",
        rules=rules,
        hints=hints,
        listed=listed,
        invite=invited,
        rated=rated,
        turn_seconds=turn_seconds,
        reserve_seconds=reserve_seconds,
        turn_days=turn_days,
        reserve_days=reserve_days or 0,
    )
    run_until_signal(play_in_terminal(options))
