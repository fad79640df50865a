"""One run of the client: sign in, find or rejoin a match, play it, and offer another."""

from contextlib import AsyncExitStack
from dataclasses import replace

from goldtower.v1 import matches_pb2 as pb
from goldtower_backend.background import run_in_background
from goldtower_cli.runtime.localization import join_list, tr
from goldtower_cli.terminal.console.keyboard import Keyboard, QuitError
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.lobby.interim_bot_match import InterimBotMatch
from goldtower_cli.terminal.lobby.match_finder import MatchFinder
from goldtower_cli.terminal.lobby.room_entry import RoomEntry
from goldtower_cli.terminal.match import outcomes
from goldtower_cli.terminal.match.correspondence_screen import (
    CorrespondenceScreen,
    SwitchMatchError,
)
from goldtower_cli.terminal.match.player_screen import PlayerScreen
from goldtower_cli.terminal.match.social_commands import SocialCommands
from goldtower_cli.terminal.notices.invitations import announce_invitations
from goldtower_cli.terminal.notices.printer import fetch_open_notices
from goldtower_cli.terminal.play.post_match import PostMatchPrompt, decline_rematch
from goldtower_cli.terminal.play.startup import Startup
from goldtower_cli.terminal.players.opponent_commands import choose_opponent
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.clock import describe_clock
from goldtower_cli.terminal.rendering.player_names import format_player_name, format_seat_names
from goldtower_cli.terminal.session.connection import open_signed_in_client
from goldtower_cli.terminal.session.my_matches import (
    filter_pending_turns,
    find_live_tournament_match,
)
from goldtower_cli.terminal.session.play_options import PlayOptions
from goldtower_cli.terminal.session.saved_players import CommandLineBuilder, SavedPlayers
from goldtower_cli.terminal.session.saved_records import UnreportedMatches
from goldtower_cli.terminal.tournaments.tournament_screen import TournamentScreen
from goldtower_sdk import Client, ServiceError
from goldtower_sdk.pieces import read_rules


async def play_in_terminal(options: PlayOptions) -> None:
    screen, saved_players = Screen(), SavedPlayers(options.server)
    is_new_player = not saved_players.find(options.name).file.exists()
    async with open_signed_in_client(
        screen, saved_players, options.name, save_guest=True
    ) as client:
        with Keyboard() as keyboard:
            loop = _PlayLoop(client, options, screen, keyboard)
            try:
                await keyboard.run_until_quit(loop.run(is_new_player))
            except QuitError:
                loop.print_goodbye()


class _PlayLoop:
    """Plays one match after another, until the player declines or quits."""

    def __init__(
        self, client: Client, options: PlayOptions, screen: Screen, keyboard: Keyboard
    ) -> None:
        assert client.session is not None
        self._player = client.session.player
        self._client = client
        self._options = options
        self._screen = screen
        self._keyboard = keyboard
        self._commands = CommandLineBuilder(SavedPlayers(options.server), options.name)
        self._entry = RoomEntry(client, screen, keyboard, self._commands)
        self._bot_match = InterimBotMatch(client, [options.bot], self._play_match)
        self._match_finder = MatchFinder(self._entry, self._bot_match)
        self._phrase_watchers = (
            AsyncExitStack()
        )  # Closed when the search for the next match starts.
        self._unreported = UnreportedMatches(self._player.id)
        self._active_match_ids: set[str] = set()  # Matches to rejoin instead of replaying.
        self._finished_match_ids: set[str] = set()  # A tournament may still list these as active.
        self._shown_notice_ids: set[str] = set()
        self._current_view: pb.View | None = None
        self._has_shown_welcome = False

    async def run(self, is_new_player: bool) -> None:
        self._screen.print_lines("", tr("title"), style="bold gold3")
        self._screen.print_lines(tr("play.you_are", name=format_player_name(self._player)))
        if is_new_player and not (self._options.guided or self._options.tournament):
            command = self._commands.build("play", "--guided")
            self._screen.print_unwrapped(tr("play.try_guided", command=command))
        match_id = await self._find_first_match()
        while match_id:
            try:
                async with self._phrase_watchers:
                    options = await self._choose_next_options(*await self._play_match(match_id))
                self._options = options or self._options
                match_id = await self._find_next_match(options) if options else ""
            except SwitchMatchError as switch:
                match_id = switch.match_id
                self._active_match_ids.add(match_id)

    def print_goodbye(self) -> None:
        if self._current_view and self._current_view.clock.turn_days:
            self._screen.print_lines("", tr("days.goodbye"))
            self._screen.print_unwrapped(
                f"  {self._commands.build_for_match(self._current_view.match_id)}"
            )
        else:
            rejoin = tr("play.how_to_rejoin") * bool(self._current_view)
            self._screen.print_lines("", tr("play.goodbye") + rejoin)

    async def _find_first_match(self) -> str:
        """Return the id of the first match to play, or "" if there is none."""
        startup_result = await Startup(self._entry, self._bot_match, self._options).run()
        self._active_match_ids, self._shown_notice_ids = (
            startup_result.active_match_ids,
            startup_result.shown_notice_ids,
        )
        if startup_result.match_id:
            return "" if startup_result.has_ended else startup_result.match_id
        if self._options.choose_opponent:
            opponent = await choose_opponent(self._client, self._screen, self._keyboard)
            self._options = replace(self._options, invite=(opponent,))
        return await self._find_next_match(self._options)

    async def _find_next_match(self, options: PlayOptions) -> str:
        if not options.tournament:
            return await self._match_finder.find_match(options)
        screen = TournamentScreen(self._client, self._screen, self._keyboard)
        match_id = await screen.wait_for_match(options.tournament, self._finished_match_ids)
        if self._bot_match.match_id and await self._client.live_match() != self._bot_match.match_id:
            self._bot_match.discard()
        return match_id

    async def _choose_next_options(self, view: pb.View, is_ongoing: bool) -> PlayOptions | None:
        """Prompt for what to play next. Return the next match's options, or None to stop."""
        self._screen.print_lines("")
        options, tournament_match = self._options, await find_live_tournament_match(self._client)
        tournament = options.tournament or ("" if view.clock.turn_days else view.tournament_id)
        if tournament_match and tournament_match.match_id not in self._finished_match_ids:
            tournament = tournament_match.tournament_id
        if view.room_code and not view.clock.turn_days and (is_ongoing or tournament):
            await decline_rematch(self._client, view.room_code)
        if tournament:
            return PlayOptions(
                options.server, options.name, pace=options.pace, tournament=tournament
            )
        if view.tournament_id:
            self._screen.print_lines(tr("tournament.how_to_see"))
            self._screen.print_unwrapped(
                f"  {self._commands.build('tournament', 'show', view.tournament_id)}"
            )
        elif view.room_code and is_ongoing:
            self._screen.print_lines(tr("play.later_rematch"))
            self._screen.print_unwrapped(
                f"  {self._commands.build('play', '--room', view.room_code)}"
            )
        else:
            prompt = PostMatchPrompt(self._client, self._screen, self._keyboard, view)
            if next_options := await prompt.prompt_for_next_match(options):
                return next_options
        if view.clock.turn_days and (
            turns := filter_pending_turns(await self._client.my_matches())
        ):
            self._screen.print_lines(tr("days.others", count=len(turns)))
            if await self._keyboard.confirm(self._screen, tr("days.go_on"), default=True):
                raise SwitchMatchError(turns[0].match_id)
        return None

    async def _play_match(self, match_id: str) -> tuple[pb.View, bool]:
        """Play one match. Return its first view, and whether it continues without the player."""
        view, rejoining = pb.View(), match_id in self._active_match_ids
        try:
            view = await self._client.view(match_id)
            self._unreported.add(match_id, view.seed_hash)
            self._print_introduction(view, rejoining)
            self._current_view = view
            self._active_match_ids.add(match_id)
            await self._follow_phrases(view, rejoining)
            screen_class = CorrespondenceScreen if view.clock.turn_days else PlayerScreen
            screen = screen_class(
                self._client, view, self._screen, self._keyboard, self._options.pace
            )
            async with AsyncExitStack() as exit_stack:
                if view.mode == pb.MODE_BOTS and not self._player.guest:
                    announcer = announce_invitations(
                        self._client, self._screen, self._commands, self._shown_notice_ids
                    )
                    await exit_stack.enter_async_context(run_in_background(announcer))
                is_over = await screen.run(from_start=not rejoining)
        except ServiceError as error:
            if error.reason != "MATCH_ABORTED":
                raise
            self._current_view = None
            self._finished_match_ids.add(match_id)
            outcomes.show_match_aborted(self._screen, view.mode)
            self._unreported.remove(match_id)
            if notice_ids := [
                notice.id
                for notice in await fetch_open_notices(self._client)
                if notice.match_id == match_id
            ]:
                await self._client.dismiss_notices(notice_ids)
            return view, False
        self._current_view = None
        self._finished_match_ids.add(match_id)
        if is_over:
            await self._report_outcome(view)
        else:
            self._screen.print_lines(tr("play.resigned"))
        return view, not is_over

    async def _follow_phrases(self, view: pb.View, rejoining: bool) -> None:
        since_seq = view.seq * rejoining
        if view.mode == pb.MODE_BOTS:
            return
        if view.clock.turn_days:
            since_seq = await self._client.mark_seen(view.match_id)
        phrase_watcher = SocialCommands(self._client, self._screen, view).watch_phrases(since_seq)
        await self._phrase_watchers.enter_async_context(run_in_background(phrase_watcher))

    def _print_introduction(self, view: pb.View, rejoining: bool) -> None:
        rules = read_rules(view.game.rules)
        opponents = [
            name
            for index, name in enumerate(format_seat_names(view.seats))
            if index != view.game.seat
        ]
        has_clock = view.seats[view.game.seat].HasField("reserve")
        facts = [
            tr("play.rejoin" if rejoining else "play.sit_down", names=join_list(opponents)),
            guide.RANKED * (view.mode == pb.MODE_RANKED),
            tr("guide.rated") * (view.rated and view.mode != pb.MODE_RANKED),
            tr("tournament.first_decision") * bool(view.tournament_id and not rejoining),
            guide.HINTS * view.hints_allowed,
            guide.describe_house_rules(rules),
            describe_clock(view.clock) * has_clock,
            tr("manners.hint") * (sum(bool(seat.player.id) for seat in view.seats) > 1),
        ]
        if view.HasField("guidance"):  # The lessons cover the other facts, one at a time.
            self._screen.print_lines("", facts[0])
            return
        if not (self._has_shown_welcome and rejoining):
            self._screen.print_lines("", guide.WELCOME.format(goal=rules.goal_money))
        self._has_shown_welcome = True
        self._screen.print_lines("", *filter(None, facts))
        outcomes.show_seed_hash(self._screen, view)

    async def _report_outcome(self, view: pb.View) -> None:
        first_hash = self._unreported.read_seed_hashes().get(view.match_id, view.seed_hash)
        await outcomes.save_and_show_record(self._client, self._screen, view.match_id, first_hash)
        if not view.rated or await outcomes.show_rating(self._client, self._screen, view):
            self._unreported.remove(view.match_id)
