"""The lobby listing: the online count, and open rooms and queues with their selection keys."""

import re
from collections.abc import Container
from typing import Final

from goldtower.v1.lobby_pb2 import Lobby
from goldtower.v1.matches_pb2 import MODE_RANKED
from goldtower_cli.runtime.failure import sanitize_text
from goldtower_cli.runtime.localization import pad_to_width, tr
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.queue_panel import format_queue_name
from goldtower_cli.terminal.lobby.wait_state import Queue
from goldtower_cli.terminal.rendering.room_text import describe_room_settings, describe_seats

QUEUE_KEYS: Final = dict(
    zip("abcdef", (Queue(n, ranked) for ranked in (False, True) for n in (2, 3, 4)), strict=True)
)


class LobbyPanel:
    """Prints the lobby once, and then only changes. A room's number is stable."""

    def __init__(self, screen: Screen, player_id: str) -> None:
        self._screen = screen
        self._player_id = player_id
        self._room_keys: dict[str, str] = {}  # By the room's code.
        self._shown: dict[str, list[str]] | None = None
        self._shown_activity: set[str] = set()

    def show(self, lobby: Lobby) -> None:
        rooms, queues = self._format_room_entries(lobby), _format_queue_entries(lobby)
        online = tr("lobby.online", count=lobby.online)
        entries, previous_entries = {"": [online], **rooms, **queues}, self._shown
        self._shown = entries
        if previous_entries is None:
            self._screen.print_lines("", online, "")
            self._screen.print_lines(tr("lobby.rooms" if rooms else "lobby.no_rooms"), style="bold")
            self._show_entries(rooms)
            self._screen.print_lines("", tr("lobby.queues"), style="bold")
            self._show_entries(queues)
            return
        self._show_entries(
            {key: [tr("lobby.gone")] for key in previous_entries if key not in entries}
        )
        self._show_entries(
            {key: lines for key, lines in entries.items() if lines != previous_entries.get(key)}
        )

    def show_other_activity(self, lobby: Lobby, joined_queues: Container[Queue]) -> None:
        """Print the rooms and queues, other than `joined_queues`, that gained a waiting player."""
        active_names = [
            format_queue_name(queue)
            for queue, size in _get_queue_sizes(lobby).items()
            if size and queue not in joined_queues
        ]
        live_rooms = (each for each in lobby.rooms if not each.clock.turn_days)
        active_names += [tr("lobby.a_room")] * any(
            each.host_id != self._player_id for each in live_rooms
        )
        if set(active_names) - self._shown_activity:
            self._screen.print_lines(
                tr("lobby.others", places=" / ".join(active_names)), style="cyan"
            )
        self._shown_activity = set(active_names)

    def reset_shown_entries(self) -> None:
        self._shown = None

    def resolve_room_code(self, word: str) -> str:
        """Return the code of the room whose number or code is `word`, or ""."""
        return next(
            (code for code, key in self._room_keys.items() if word in (key, code.lower())), ""
        )

    def _format_room_entries(self, lobby: Lobby) -> dict[str, list[str]]:
        entries = {}
        for room in lobby.rooms:
            key = self._room_keys.setdefault(room.code, str(len(self._room_keys) + 1))
            seats, *held_seat_lines = describe_seats(room, self._player_id)
            entries[key] = [
                f"{sanitize_text(room.code)}  {seats}",
                *held_seat_lines,
                *describe_room_settings(room),
            ]
        return entries

    def _show_entries(self, entries: dict[str, list[str]]) -> None:
        for key, lines in entries.items():
            for index, line in enumerate(lines):
                self._screen.print_with_label(f"{'' if index else key:>3}  " * bool(key), line)


def parse_queue_keys(user_input: str) -> list[Queue]:
    """Return the queues for keys separated by spaces or commas, or [] if any key is unknown."""
    keys = re.findall(r"[^\s,、]+", user_input)
    return [QUEUE_KEYS[key] for key in keys] if set(keys) <= QUEUE_KEYS.keys() else []


def _get_queue_sizes(lobby: Lobby) -> dict[Queue, int]:
    return {Queue(each.seats, each.mode == MODE_RANKED): each.waiting for each in lobby.queues}


def _format_queue_entries(lobby: Lobby) -> dict[str, list[str]]:
    sizes = _get_queue_sizes(lobby)
    return {
        key: [
            pad_to_width(format_queue_name(queue), 20)
            + tr("lobby.waiting", count=sizes.get(queue, 0))
        ]
        for key, queue in QUEUE_KEYS.items()
    }
