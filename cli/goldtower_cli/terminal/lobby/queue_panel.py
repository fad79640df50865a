"""Print the progress of a player's matchmaking tickets."""

from typing import Final

from goldtower.v1.matchmaking_pb2 import SearchProgress
from goldtower_cli.runtime.localization import tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.wait_state import Queue, WaitState
from goldtower_cli.terminal.rendering.clock import to_seconds

REMINDER_SECONDS: Final = 30


def format_queue_name(queue: Queue) -> str:
    return tr("queue.ranked_name" if queue.ranked else "queue.casual_name", seats=queue.seats)


class QueuePanel:
    """Prints each ticket's progress when it changes, and a hint if nobody else is queued."""

    def __init__(self, wait_state: WaitState, screen: Screen) -> None:
        self._waits = wait_state
        self._screen = screen
        self._shown: dict[str, object] = {}
        self._has_shown_help = False
        self._was_alone = False

    def show(self) -> None:
        tickets = self._waits.tickets
        for queue, ticket in tickets.items():
            if (progress := ticket.progress) is None:
                return
            reminders = to_seconds(progress.waited) // REMINDER_SECONDS
            state = (
                "held" if to_seconds(progress.held_for) else (progress.players_waiting, reminders)
            )
            if state != self._shown.get(ticket.request_id):
                self._shown[ticket.request_id] = state
                self._screen.print_lines(_describe_progress(queue, progress))
        if not tickets:
            return
        is_alone = all(
            queued_ticket.progress and queued_ticket.progress.players_waiting <= 1
            for queued_ticket in tickets.values()
        )
        if is_alone and not self._was_alone:
            self._screen.print_lines(tr("wait.alone"))
        self._was_alone = is_alone
        if not self._has_shown_help:
            self._has_shown_help = True
            self._screen.print_lines(tr("queue.how_to_leave"), style="dim")


def _describe_progress(queue: Queue, progress: SearchProgress) -> str:
    if held_seconds := to_seconds(progress.held_for):
        return tr("queue_held", seconds=round(held_seconds))
    counts = {"seats": queue.seats, "waiting": progress.players_waiting}
    if queue.ranked:
        return tr("queue.ranked", seconds=round(to_seconds(progress.waited)), **counts)
    if progress.HasField("bots_in"):
        return tr("queue.casual", seconds=round(to_seconds(progress.bots_in)), **counts)
    return tr("queue.casual_no_bots", **counts)
