"""The implementation of `goldtower watch`: select a match, and spectate it."""

import asyncio
import re
from contextlib import suppress
from typing import Final

from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.rooms_pb2 import Room
from goldtower_cli.formatting.narration import Narrator
from goldtower_cli.formatting.standings import format_final_standings
from goldtower_cli.runtime.failure import exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import join_list, pad_to_width, tr
from goldtower_cli.terminal.console.keyboard import Keyboard, QuitError
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match import outcomes
from goldtower_cli.terminal.match.spectator_screen import SpectatorScreen
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.player_names import format_mode_name, format_seat_names
from goldtower_cli.terminal.session.connection import open_signed_in_client
from goldtower_cli.terminal.session.my_matches import parse_match_id
from goldtower_cli.terminal.session.saved_players import SavedPlayers
from goldtower_engine import events
from goldtower_engine.text import fold_text, normalize_keyword
from goldtower_sdk import Client, ServiceError, read_view

MAX_ROOM_CODE_LENGTH: Final = 8  # Any match's id is longer.
ROOM_POLL_SECONDS: Final = 1.0


async def watch_in_terminal(server: str, match_or_room: str, pace: float) -> None:
    screen = Screen()
    async with open_signed_in_client(screen, SavedPlayers(server)) as client:
        try:
            with Keyboard() as keyboard, suppress(QuitError):
                await keyboard.run_until_quit(
                    _Spectator(client, screen, keyboard, pace).watch(match_or_room)
                )
        except ServiceError as error:
            if error.reason != "MATCH_NOT_FOUND":
                raise
            exit_with_error(tr("watch.not_live"))
        screen.print_lines()


class _Spectator:
    def __init__(self, client: Client, screen: Screen, keyboard: Keyboard, pace: float) -> None:
        self._client = client
        self._screen = screen
        self._keyboard = keyboard
        self._pace = pace

    async def watch(self, match_or_room: str) -> None:
        key = re.sub("[ -]", "", normalize_keyword(match_or_room))
        room_code, match_id = "", parse_match_id(key) or key
        if "/room/" in key or 0 < len(key) <= MAX_ROOM_CODE_LENGTH:
            room = await self._wait_for_room_match(key)
            room_code, match_id = room.code, room.match_id
        match_id = match_id or await self._choose_match()
        view = pb.View()
        try:
            view = await self._client.view(match_id, spectate=True, room_code=room_code)
            await self._spectate(view)
        except ServiceError as error:
            if error.reason != "MATCH_ABORTED":
                raise
            outcomes.show_match_aborted(self._screen, view.mode)

    async def _spectate(self, view: pb.View) -> None:
        game, names = read_view(view.game), format_seat_names(view.seats)
        self._screen.print_lines(tr("watch.players", names=join_list(names)), style="bold")
        self._screen.print_lines(
            *filter(None, [guide.describe_house_rules(game.rules)]), guide.SPECTATOR_HELP
        )
        outcomes.show_seed_hash(self._screen, view)
        if game.result:
            ending = events.GameEnded(game.result)
            self._screen.print_lines(*Narrator(names, game.rules.board).format_lines(ending))
            self._screen.print_lines(*format_final_standings(game, names))
        else:
            await SpectatorScreen(
                self._client, view, self._screen, self._keyboard, self._pace
            ).run()
        if not view.room_code:  # A private match's record is for its players alone.
            await outcomes.save_and_show_record(
                self._client, self._screen, view.match_id, view.seed_hash
            )

    async def _wait_for_room_match(self, code: str) -> Room:
        room = await self._client.room(code)
        if not room.match_id:
            self._screen.print_lines(tr("watch.waiting", code=sanitize_text(room.code)))
        while not room.match_id:  # A stream would count a member as present, and seat them.
            await asyncio.sleep(ROOM_POLL_SECONDS)
            room = await self._client.room(code)
        return room

    async def _choose_match(self) -> str:
        listed_matches: list[pb.LiveMatch] = []
        cursor = ""
        while True:
            page = await self._client.public_matches(cursor=cursor)
            listed_matches, cursor = listed_matches if cursor else [], page.next_cursor
            for match in page.matches:
                listed_matches.append(match)
                self._screen.print_unwrapped(
                    f"{len(listed_matches):>3}  {_describe_live_match(match)}"
                )
            if not listed_matches:
                self._screen.print_lines(tr("no_live_matches"))
                raise QuitError
            self._keyboard.discard_stale_answers()
            while True:
                question = "watch.which_or_more" if cursor else "watch.which_or_again"
                self._screen.show_prompt(tr(question, count=len(listed_matches)))
                word = fold_text(await self._keyboard.read_line())
                self._screen.mark_prompt_answered()
                if word.isdecimal() and len(word) < 9 and 1 <= int(word) <= len(listed_matches):
                    return listed_matches[int(word) - 1].match_id
                if not word:
                    break


def _describe_live_match(match: pb.LiveMatch) -> str:
    players = join_list(format_seat_names(match.seats))
    mode_name = pad_to_width(format_mode_name(match.mode, match.rated), 6)
    facts = f"{tr('watch.deck')} {match.deck_size:<3}  {mode_name}"
    return f"{sanitize_text(match.match_id)}  {facts}  {players}"
