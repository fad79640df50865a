"""Posts notices for match, room and tournament events. Calls are idempotent and may be late."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Final

from goldtower_backend.lineup import Lineup, Mode, Player
from goldtower_backend.notices import Channel, InboxStore, NoticeUpdate
from goldtower_game.matches.ends import MatchEnded
from goldtower_game.matches.match import Match, Seat, build_seats
from goldtower_game.matches.steps import list_dropped_seats
from goldtower_game.notices.notice import Notice, NoticeKind
from goldtower_game.notices.timing import NoticeTiming

MAX_SEQ: Final = 2**31 - 1  # The highest `seq` that `MarkSeen` can carry.
# A tournament's post is versioned by the time of its read, or by one of these higher values.
TOURNAMENT_STARTED: Final = 2**50
TOURNAMENT_FINISHED: Final = TOURNAMENT_STARTED + 1


class NoticePoster:
    def __init__(self, inboxes: InboxStore, timing: NoticeTiming) -> None:
        self._inboxes = inboxes
        self._delays = timing.delays

    async def on_began(self, lineup: Lineup) -> None:
        if lineup.mode is not Mode.BOTS:
            kind = NoticeKind.MATCH_BEGAN
            await asyncio.gather(
                *(
                    self._post_match_notice(each, _build_notice(lineup, each, kind), seq=1)
                    for each in lineup.players
                )
            )

    async def on_turn(self, match: Match, now: int) -> None:
        """Open the notice of the turn that waits, and close every other player's."""
        await asyncio.gather(
            *(self._set_turn(match, seat, now) for seat in range(len(match.seats)))
        )

    async def on_dropped(self, match: Match, seat: int) -> None:
        if player := match.seats[seat].player:
            rivals, over_days = _list_rivals(match.seats, player), match.clock.in_days
            notice = Notice(
                NoticeKind.DROPPED,
                match.id,
                match.room,
                rivals,
                over_days,
                dropped=True,
                tournament=match.tournament,
            )
            await self._post_match_notice(player, notice, match.seq)

    async def on_ended(self, ended: MatchEnded) -> None:
        lineup = ended.lineup
        if lineup is None or (lineup.mode is Mode.BOTS and not ended.finished):
            return  # One against bots is called off when its player is seated with people.
        match = ended.finished and ended.finished.match
        resigned = ended.finished if match and match.game.resigned else None
        dropped = list_dropped_seats(await resigned.read_whole_log()) if resigned else []
        for player in lineup.players:
            notice, seq = _build_notice(lineup, player, NoticeKind.MATCH_ENDED), MAX_SEQ
            if match and match.game.result and (seat := match.find_seat(player.id)) is not None:
                place, seq = match.game.result.places[seat], match.seq
                notice = replace(notice, place=place, dropped=seat in dropped)
            elif player.id == ended.dodger:
                notice = replace(notice, dropped=True)
            if lineup.over_days:
                await self._inboxes.post(player, NoticeUpdate("turn", ended.match_id, MAX_SEQ), {})
            await self._post_match_notice(player, notice, seq)

    async def post_about_room(
        self, player: Player, notice: Notice, revision: int, key: str
    ) -> None:
        post = NoticeUpdate("room", notice.room, revision, key, notice.to_json())
        await self._inboxes.post(player, post, self._get_delays(player, notice))

    async def close_about_room(self, player: Player, code: str, revision: int) -> None:
        await self._inboxes.post(player, NoticeUpdate("room", code, revision), {})

    async def post_about_tournament(self, player: Player, notice: Notice, version: int) -> None:
        post = NoticeUpdate(
            "tournament", notice.tournament, version, notice.kind.value, notice.to_json()
        )
        await self._inboxes.post(player, post, self._get_delays(player, notice))

    async def close_reminder(self, player: Player, tournament_id: str, version: int) -> None:
        await self._inboxes.post(player, NoticeUpdate("tournament", tournament_id, version), {})

    async def _set_turn(self, match: Match, seat: int, now: int) -> None:
        if (player := match.seats[seat].player) is None:
            return
        post = NoticeUpdate("turn", match.id, version=2 * match.seq)
        if seat == match.game.to_act and not match.seats[seat].bot:
            is_short = now >= match.low_time_at
            kind = NoticeKind.TIME_SHORT if is_short else NoticeKind.YOUR_TURN
            rivals = _list_rivals(match.seats, player)
            notice = Notice(kind, match.id, match.room, rivals, True, match.turn_id)
            version = 2 * match.seq + is_short
            post = NoticeUpdate(
                "turn", match.id, version, f"{match.turn_id}/{kind}", notice.to_json()
            )
        await self._inboxes.post(player, post, self._delays)

    async def _post_match_notice(self, player: Player, notice: Notice, seq: int) -> None:
        post = NoticeUpdate("match", notice.match_id, seq, notice.kind.value, notice.to_json())
        await self._inboxes.post(player, post, self._get_delays(player, notice))

    def _get_delays(self, player: Player, notice: Notice) -> dict[Channel, int]:
        return self._delays if notice.is_delivered and not player.guest else {}


def _build_notice(lineup: Lineup, player: Player, kind: NoticeKind) -> Notice:
    rivals = _list_rivals(build_seats(lineup.players, lineup.bots), player)
    return Notice(
        kind, lineup.match_id, lineup.room, rivals, lineup.over_days, tournament=lineup.tournament
    )


def _list_rivals(seats: Sequence[Seat], player: Player) -> tuple[Seat, ...]:
    return tuple(seat for seat in seats if seat.lot != player.id)
