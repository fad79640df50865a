"""Printing the parts of a match: the board, the hand, menus and events."""

from collections.abc import Sequence

from rich.cells import cell_len

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.formatting.narration import Narrator
from goldtower_cli.formatting.standings import format_deck_warning, format_final_standings
from goldtower_cli.runtime.localization import format_item_name, join_list, pad_to_width, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.absences import AbsenceTracker
from goldtower_cli.terminal.match.menus import MenuBuilder, MenuEntry
from goldtower_cli.terminal.match.previews import MovePreviews
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.board import draw_board, list_lands
from goldtower_cli.terminal.rendering.clock import format_reserve, to_seconds
from goldtower_cli.terminal.rendering.player_names import format_seat_names
from goldtower_engine import Result, events
from goldtower_sdk import read_event, read_view
from goldtower_sdk.pieces import read_move

_CAUSE_MESSAGE_KEYS = {
    pb.CAUSE_TIME_OUT: "event.time_out",
    pb.CAUSE_ABSENCE: "event.absence",
    pb.CAUSE_COMEBACK: "event.comeback",
}


class MatchDisplay:
    """Prints a match from its latest view."""

    def __init__(self, screen: Screen, view: pb.View) -> None:
        self._screen = screen
        self.game = read_view(view.game)
        self.view = view
        self._seat = self.game.seat  # None for a spectator.
        self.names = format_seat_names(view.seats)
        if self._seat is not None:
            self.names[self._seat] = tr("you")
        self._absences = AbsenceTracker(self.names, self._seat)
        self._dropped_seats: set[int] = set()
        self._has_shown_result = False
        self._has_missed_turn = False
        self._narrator = Narrator(self.names, self.game.rules.board, own_seat=self._seat)

    def update(self, view: pb.View) -> None:
        self.view, self.game = view, read_view(view.game)
        for line in self._absences.describe_changes(view):
            self._screen.print_lines(line, style="bold yellow")
        if self.game.result and not self._has_shown_result:
            self._has_shown_result = True
            self._screen.print_lines(
                *format_final_standings(self.game, self.names, self._dropped_seats)
            )
        is_seated = self._seat is not None and self._seat not in self.game.resigned
        has_missed = is_seated and view.seats[self._seat or 0].missed_turn
        if has_missed and not (self._has_missed_turn or self.game.result):
            self._screen.print_lines(tr("days.missed"), style="bold yellow")
        self._has_missed_turn = has_missed

    def is_own_turn_start(self, event: events.Event) -> bool:
        return isinstance(event, events.TurnStarted) and event.seat == self._seat

    def narrate_step(self, step: pb.Step) -> list[str]:
        lines = []
        if step.cause == pb.CAUSE_ABSENCE:
            self._dropped_seats.add(step.seat)
        if step.cause in _CAUSE_MESSAGE_KEYS:
            lines.append(f"  {tr(_CAUSE_MESSAGE_KEYS[step.cause], name=self.names[step.seat])}")
        for event in map(read_event, step.events):
            if not self.is_own_turn_start(event):  # The board is drawn instead.
                lines += self._narrator.format_lines(event)
            if isinstance(event, events.Drew | events.Stole) and event.seat == self._seat:
                lines += [f"    ({item}: {guide.ITEM_DESCRIPTIONS[item]})" for item in event.items]
        return lines

    def announce_win(self, result: Result) -> None:
        if self._seat is not None and result.places[self._seat] == 1:
            is_tied = result.places.count(1) > 1
            self._screen.print_lines(
                "", tr("shared_win") if is_tied else tr("win"), style="bold gold3"
            )

    def print_board(self) -> None:
        self._screen.print_lines("", *draw_board(self.game, self.names, self._screen.width))
        if self.view.clock.reserve.ToMilliseconds():
            reserves = [
                f"{name} {format_reserve(to_seconds(seat.reserve), self.view.clock)}"
                + (tr("board.disconnected") if seat.disconnected else tr("board.away") * seat.away)
                for name, seat in zip(self.names, self.view.seats, strict=True)
                if seat.HasField("reserve")
            ]
            if reserves:
                self._screen.print_lines(
                    tr("board.reserves", reserves=" · ".join(reserves)), style="dim"
                )
        self._screen.print_lines(*format_deck_warning(self.game, self.names), style="yellow")

    def print_hand(self) -> None:
        if self._seat is None:
            return
        cards = " ".join(map(str, self.game.hand)) or tr("board.no_cards")
        items = join_list(map(format_item_name, self.game.items))
        parts = [tr("board.hand", cards=cards), items and tr("board.items", items=items)]
        self._screen.print_lines("  ".join(filter(None, parts)))

    def create_menu_builder(self) -> MenuBuilder:
        previews = MovePreviews(self.game, self.names, self.view.game.legal_moves)
        return MenuBuilder(self.game, self.names, previews)

    def print_hints(self, hints: Sequence[pb.Hint]) -> None:
        previews = MovePreviews(self.game, self.names, [hint.move for hint in hints])
        moves = [read_move(hint.move.move) for hint in hints]
        width = max((len(str(move)) for move in moves), default=0)
        self._screen.print_lines(tr("match.hints"))
        for hint, move in zip(hints, moves, strict=True):
            label = f"  {hint.chance:4.0%} {'=' if hint.level else ' '} {move!s:{width}}  "
            self._screen.print_with_label(label, previews.describe(move))
        if any(hint.level for hint in hints):
            self._screen.print_lines(tr("match.hints_level"), style="dim")

    def print_menu(self, choices: list[MenuEntry]) -> None:
        width = max(cell_len(choice.label) for choice in choices)
        for number, choice in enumerate(choices, start=1):
            self._screen.print_with_label(
                f"{number:>3}  {pad_to_width(choice.label, width)}  ", choice.note
            )

    def run_info_command(self, word: str) -> bool:
        """Run a read-only command such as "board". Return False if `word` is not one."""
        if word == "board":
            self.print_board()
            self.print_hand()
        elif word == "hand":
            self.print_hand()
        elif word == "lands":
            self._screen.print_lines(*list_lands(self.game, self.names))
        elif word == "items":
            for item, description in guide.ITEM_DESCRIPTIONS.items():
                self._screen.print_with_label(f"  {item:14} ", description)
        elif word == "rules":
            self._screen.print_lines(guide.RULES)
        elif word in ("help", "?"):
            self._screen.print_lines(guide.SPECTATOR_HELP if self._seat is None else guide.HELP)
        else:
            return False
        return True
