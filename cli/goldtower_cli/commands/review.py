"""`goldtower review`: analyze one seat's decisions in a recorded game."""

import shutil
from random import Random
from typing import TYPE_CHECKING, Annotated, Final

import typer

from goldtower_cli.flags.client_flags import DEFAULT_SERVER, SavedPlayerName, Server
from goldtower_cli.flags.search_flags import ThinkSeconds
from goldtower_cli.formatting.display_names import PlayerKind
from goldtower_cli.records.loading import (
    RecordSource,
    exit_on_bad_record,
    extract_players,
    extract_seat_names,
    infer_player_kind,
    read_record,
)
from goldtower_cli.records.plot import plot_win_chances
from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error
from goldtower_cli.runtime.localization import format_hand, join_list, tr
from goldtower_engine import BadRecord, Record

if TYPE_CHECKING:
    from goldtower_ai.review import Mistake, SeatReview

MAX_PLOT_WIDTH: Final = 100


def review(
    file: RecordSource,
    seat: Annotated[int | None, typer.Option(help=tr("help.seat"))] = None,
    think: ThinkSeconds = 0.2,
    try_again: Annotated[bool, typer.Option("--try-again", help=tr("help.try_again"))] = False,
    name: SavedPlayerName = "",
    server: Server = DEFAULT_SERVER,
) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from goldtower_ai import review as coach
    from goldtower_ai.search import Budget

    record = read_record(file, server, name)
    names = extract_seat_names(record)
    seats = join_list(tr("review.seat", seat=index, name=each) for index, each in enumerate(names))
    if seat is None and (seat := _find_own_seat(record, server, name)) is None:
        exit_with_error(tr("review.which_seat", seats=seats), EXIT_BAD_INPUT)
    if seat not in range(len(names)):
        exit_with_error(tr("review.no_seat", seat=seat, seats=seats), EXIT_BAD_INPUT)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_interactive) as bar:
        task = bar.add_task(tr("review.judging"), total=1)
        try:
            game_review = coach.review_game(
                record,
                Random(),
                [seat],
                Budget(think),
                lambda fraction: bar.update(task, completed=fraction),
            )
        except BadRecord as error:
            exit_on_bad_record(file, error)
    seat_review = game_review.seats[seat]
    if not seat_review.choices:
        print(tr("review.no_decision", name=names[seat]))
        return

    mistake_numbers = {each.index + 1 for each in seat_review.mistakes}
    chances = {each.index + 1: each.chances[seat] for each in game_review.points}
    chances |= {each.index + 1: each.chances[each.played] for each in seat_review.mistakes}
    width = min(MAX_PLOT_WIDTH, shutil.get_terminal_size().columns)
    print(tr("review.heading", name=names[seat]), end="\n\n")
    print(*plot_win_chances(sorted(chances.items()), mistake_numbers, width), "", sep="\n")
    *_, (game, _) = record.replay()
    if game.result:
        print(
            tr("review.place", name=names[seat], place=game.result.places[seat], seats=len(names))
        )
    print(
        tr("review.totals", choices=seat_review.choices, mistakes=len(seat_review.mistakes)),
        end="\n\n",
    )
    print(
        tr("review.split"),
        *map(_describe_luck_and_skill, names, game_review.seats, strict=True),
        sep="\n",
    )
    if try_again:
        from goldtower_cli.records.mistake_practice import practice_mistakes

        practice_mistakes(seat_review.mistakes, names, _describe_mistake)
    elif seat_review.mistakes:
        print("", tr("review.costliest"), *map(_describe_mistake, seat_review.mistakes), sep="\n")


def _find_own_seat(record: Record, server: str, name: str) -> int | None:
    """Return the saved player's seat, or else the only non-bot seat, or None."""
    from goldtower_cli.terminal.session.saved_players import SavedPlayers

    session, players = SavedPlayers(server).find(name).load(), extract_players(record)
    own_seats = [
        index
        for index, each in enumerate(players)
        if session and each.get("id") == session.player.id
    ]
    seats = own_seats or [
        index for index, each in enumerate(players) if infer_player_kind(each) is not PlayerKind.BOT
    ]
    return seats[0] if len(seats) == 1 else None


def _describe_luck_and_skill(name: str, seat: SeatReview) -> str:
    start, luck, result = (round(100 * each) for each in (seat.start, seat.luck, seat.result))
    skill = result - start - luck  # So that the rounded figures still add up.
    lost = f"{100 * seat.lost / max(1, seat.choices):.1f}"
    return tr(
        "review.seat_split",
        name=name,
        start=start,
        luck=f"{luck:+}",
        skill=f"{skill:+}",
        result=result,
        lost=lost,
    )


def _describe_mistake(mistake: Mistake) -> str:
    view, chances = mistake.view, mistake.chances
    return "\n" + tr(
        "review.mistake",
        number=mistake.index + 1,
        cost=round(mistake.cost * 100),
        phase=tr(f"phase_name.{view.phase}"),
        cell=view.players[view.turn].cell,
        holding=format_hand(view.hand, view.items) or tr("event.nothing"),
        played=f"{mistake.played}  ({chances[mistake.played]:.0%})",
        better=f"{mistake.better}  ({chances[mistake.better]:.0%})",
    )
