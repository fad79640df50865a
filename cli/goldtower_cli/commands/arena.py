"""`goldtower arena`: bots against each other."""

import json
import secrets
import sys
from collections import Counter
from contextlib import closing, redirect_stdout
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from goldtower_cli.flags import rule_flags
from goldtower_cli.flags.search_flags import ThinkSeconds
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import describe_os_error, tr
from goldtower_engine import BadRules, Ending, HouseRules


def arena(
    bots: Annotated[
        list[str],
        typer.Argument(help="Two to four of: random, easy, normal, hard, module:function."),
    ],
    games: Annotated[int, typer.Option(min=1, max=10_000_000, help="How many to play.")] = 100,
    think: ThinkSeconds = 0.5,
    seed: Annotated[
        int | None, typer.Option(help="Settles the deals and the dice. Default: a new one.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, help="Games at once. Default: one a core.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    save: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep each game as a record in this directory."),
    ] = None,
    goal_money: rule_flags.GoalMoney = None,
    start_money: rule_flags.StartMoney = None,
    board: rule_flags.Board = None,
    lock: rule_flags.Lock = None,
    declare_goal: rule_flags.DeclareGoal = False,
) -> None:
    """Play bots against each other, rotating their seats over the same deals and dice."""
    from rich.console import Console
    from rich.progress import track

    from goldtower_ai.arena import (
        BotError,
        Contest,
        RecordDirectory,
        compute_standings,
        count_usable_cores,
        load_bot,
        play_games,
    )

    rules = rule_flags.build_house_rules(goal_money, start_money, board, lock, declare_goal)
    seed = secrets.randbelow(10**9) if seed is None else seed
    contest = Contest(tuple(bots), rules or HouseRules(), seed, think, save is not None)
    try:
        contest.rules.compute_starting_cash(len(bots))  # Raises for an invalid seat count.
        with redirect_stdout(sys.stderr):
            for name in bots:
                load_bot(name, think)
    except (BadRules, BotError) as error:
        exit_with_error(str(error), EXIT_BAD_INPUT)

    def fail_to_save(error: OSError, status: int = 1) -> NoReturn:
        exit_with_error(tr("files.cannot_write", file=save, why=describe_os_error(error)), status)

    try:
        record_directory = RecordDirectory(save) if save else None
    except OSError as error:
        fail_to_save(error, EXIT_BAD_INPUT)

    def save_record(record: str) -> Path | None:
        try:
            return record_directory.add(record) if record_directory and record else None
        except OSError as error:
            fail_to_save(error)

    console, outcomes = Console(stderr=True), []
    try:
        with closing(play_games(contest, games, jobs or count_usable_cores())) as game_outcomes:
            is_progress_hidden = not console.is_interactive
            for outcome in track(
                game_outcomes,
                "Playing",
                games,
                console=console,
                transient=True,
                disable=is_progress_hidden,
            ):
                save_record(outcome.record)
                outcomes.append(replace(outcome, record=""))
    except BotError as error:
        file = save_record(error.record)
        exit_with_error(f"{error} (--seed {seed})" + f". The game so far is in {file}" * bool(file))

    endings = Counter(outcome.ending for outcome in outcomes)
    report = {
        "games": games,
        "seed": seed,
        "think": think,
        "bots": [asdict(standing) for standing in compute_standings(bots, outcomes)],
        "endings": {ending.value: endings[ending] for ending in (Ending.GOAL, Ending.DECK)},
    }
    print(json.dumps(report) if as_json else sanitize_text(_format_report(report)))


def _format_report(report: dict[str, Any]) -> str:
    games, endings = report["games"], report["endings"]
    width = max(len(bot["name"]) for bot in report["bots"])
    lines = [
        f"{games} game{'s' * (games != 1)}, seed {report['seed']}",
        "",
        f"{'bot':{width}}    wins     95% interval  CPU a decision",
    ]
    for bot in report["bots"]:
        interval = "{:.1%} to {:.1%}".format(*bot["interval"])
        lines.append(
            f"{bot['name']:{width}}  {bot['win_rate']:6.1%}  {interval:>15}"
            f"  {bot['seconds_per_decision'] * 1000:11.3f} ms"
        )
    lines += [
        "",
        f"Ended at the goal: {endings['goal'] / games:.0%}. "
        f"Ended with the deck: {endings['deck'] / games:.0%}.",
    ]
    return "\n".join(lines)
