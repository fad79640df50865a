"""`goldtower review --try-again`: retry each mistake, and compare the new move's win chance."""

from collections.abc import Callable, Sequence

from goldtower_ai.review import Mistake
from goldtower_ai.search.racing import TIE_MARGIN
from goldtower_cli.runtime.localization import describe_game_error, format_hand, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.rendering.board import draw_board
from goldtower_engine import GameError, Move, parse_move


def practice_mistakes(
    mistakes: Sequence[Mistake], names: Sequence[str], describe: Callable[[Mistake], str]
) -> None:
    screen = Screen()
    for mistake in mistakes:
        view = mistake.view
        screen.print_lines("", *draw_board(view, names, screen.width))
        screen.print_lines(
            tr(
                "review.try",
                number=mistake.index + 1,
                phase=tr(f"phase_name.{view.phase}"),
                cell=view.players[view.turn].cell,
                holding=format_hand(view.hand, view.items) or tr("event.nothing"),
                played=mistake.played,
            )
        )
        if view.attack:
            screen.print_lines(tr("review.attack", meld=view.attack))
        while move := _read_move(screen, mistake):
            screen.print_lines(_describe_comparison(mistake, move))
        screen.print_lines(describe(mistake))


def _read_move(screen: Screen, mistake: Mistake) -> Move | None:
    """Read a legal move. Return None on an empty line or EOF."""
    while True:
        try:
            user_input = input("> ").strip()
        except EOFError:
            return None
        if user_input in ("?", "？"):
            screen.print_lines(" | ".join(map(str, mistake.view.legal)))
            continue
        try:
            move = parse_move(user_input) if user_input else None
        except GameError as error:
            screen.print_lines(describe_game_error(error), style="yellow")
            continue
        if move is None or move in mistake.chances:
            return move
        screen.print_lines(tr("review.not_legal"), style="yellow")


def _describe_comparison(mistake: Mistake, move: Move) -> str:
    chance, played, best = (
        mistake.chances[each] for each in (move, mistake.played, mistake.better)
    )
    if best - chance < TIE_MARGIN:
        verdict = "best"
    else:
        verdict = (
            "same"
            if abs(chance - played) < TIE_MARGIN
            else "better"
            if chance > played
            else "worse"
        )
    return tr(
        f"review.tried_{verdict}",
        chance=f"{chance:.0%}",
        played=f"{played:.0%}",
        best=f"{best:.0%}",
    )
