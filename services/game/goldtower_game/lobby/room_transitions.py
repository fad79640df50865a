"""A room's state machine. It does no I/O: it changes a room and its players' records."""

from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from goldtower_backend.lineup import BotLevel, Lineup, Mode, Player, generate_id
from goldtower_backend.lobby import LobbyState, Offer, SearchStatus
from goldtower_backend.lobby.records import OFFER_MS
from goldtower_game.lobby import checks
from goldtower_game.lobby.room import HELD, Participant, Room, RoomState, Status

MAX_FORMER_PARTICIPANTS: Final = 100  # For each of declined, uninvited and removed.
MAX_REQUEST_IDS: Final = 8
REMATCH_MS: Final = 10 * 60 * 1000
LIVE_INVITATION_MS: Final = 3600 * 1000
INVITATION_DAYS: Final = 7
DAYS_KEPT: Final = 14
IN_MATCH_CHECK_MS: Final = 24 * 3600 * 1000  # A backstop: the match's end reopens the room.


class RoomTiming(NamedTuple):
    presence_ms: int
    seat_ms: int  # How long a live room keeps the seat of an absent member.
    day_ms: int


@dataclass
class RoomMachine:
    """Each command changes the participants; `advance` then moves the room to its next state."""

    room: Room
    lobby: LobbyState
    leases: dict[str, int]  # The end of each member's presence.
    timing: RoomTiming
    agreed_id: str = ""  # The player whose command counts as accepting any table that it fills.

    def list_absent_ids(self) -> list[str]:
        """Return the members who have lost their connection, or have just missed an offer."""
        return [
            each.id
            for each in self.room.members
            if not self._is_connected(each.id)
            or self.room.participants[each.id].absent_until > self.lobby.now
        ]

    def compute_deadline(self) -> int:
        """Return when `advance` may next change the room, if no command comes first."""
        room, now, timing = self.room, self.lobby.now, self.timing
        times = [each.expires for each in room.list_participants(*HELD)]
        times += [each.absent_until for each in room.participants.values()]
        times += [room.expires, room.offer.ends if room.offer else 0]
        if not room.clock.in_days:
            times += [end - timing.presence_ms + timing.seat_ms for end in self.leases.values()]
            times += self.leases.values() if room.is_in_lobby else []
        return min((each for each in times if each > now), default=now + IN_MATCH_CHECK_MS)

    def join(self, player: Player, asks_first: bool, wants_rematch: bool = False) -> None:
        room, record = self.room, self.lobby.players[player.id]
        if room.match_id and room.match_id in record.matches:
            return  # This call has already led to that match.
        asks_first = asks_first and not room.clock.in_days
        checks.check_may_join(room, self.lobby, player, asks_first)
        if not room.has_member(player.id):
            room.offer = None
            self._set_status(player, Status.SEATED)
        member, self.agreed_id = room.participants[player.id], player.id
        member.player, member.asks_first = player, asks_first  # The name may have changed.
        if room.offer and not asks_first:
            room.offer.accept(player.id)
        if wants_rematch and not find_rematch_requester(room):
            for each in room.list_participants(Status.AWAITED):
                each.expires = self.lobby.now + self._get_hold_ms(DAYS_KEPT, LIVE_INVITATION_MS)
        member.wants_rematch |= wants_rematch
        self.leases[player.id] = self.lobby.now + self.timing.presence_ms
        if room.clock.in_days:
            record.day_rooms = [*dict.fromkeys([*record.day_rooms, room.code])]
            return
        if record.room != room.code:
            self.lobby.vacate_room(player.id)
        record.room, record.room_asks_first = room.code, asks_first
        replaced = [each for each in record.tickets if not (asks_first or each.asks_first)]
        self.lobby.end_tickets(replaced, SearchStatus.REPLACED)

    def leave(self, player: Player) -> None:
        """Give up a seat, or decline one that is held now or would be after the match."""
        room, participant = self.room, self.room.participants.get(player.id)
        if room.has_member(player.id):
            self.drop(player.id)
        elif participant and participant.status in (*HELD, Status.SEATED):
            if room.match_id in self.lobby.players[player.id].matches:
                return
            inviter = participant.inviter or find_rematch_requester(room)
            for each in room.list_participants(Status.DECLINED):
                each.inviter = None  # Only the latest refusal has a notice.
            self._set_status(player, Status.DECLINED).inviter = inviter

    def set_bots(self, host: Player, bots: list[BotLevel]) -> None:
        room = self.room
        checks.check_host(room, host)
        if bots != room.bots:
            room.offer, room.table = None, []
            checks.check_bots(room, bots)
            room.bots, self.agreed_id = bots, host.id

    def set_listed(self, host: Player, listed: bool) -> None:
        checks.check_host(self.room, host)
        if listed != self.room.listed:
            # It decides who may watch the match, so any agreement to a table ends.
            self.room.listed, self.room.offer, self.room.table = listed, None, []
            self.agreed_id = host.id
        checks.check_suits_bot_account(self.room, host, is_invited=False)

    def invite(self, host: Player, players: list[Player]) -> None:
        room = self.room
        checks.check_host(room, host)
        for player in players:
            checks.check_may_invite(room, host, player)
            if room.get_status(player.id) not in (Status.SEATED, Status.INVITED):
                invitation = self._set_status(player, Status.INVITED)
                hold_ms = self._get_hold_ms(INVITATION_DAYS, LIVE_INVITATION_MS)
                invitation.inviter, invitation.expires = host, self.lobby.now + hold_ms
                room.has_invited = True

    def withdraw(self, host: Player, player_id: str) -> None:
        if not self.room.is_playing(host.id):  # Or the acceptance came first.
            checks.check_host(self.room, host)
            self.end_hold(player_id)

    def end_hold(self, player_id: str) -> None:
        if self.room.get_status(player_id) in HELD:
            self._set_status(self.room.participants[player_id].player, Status.UNINVITED)

    def remove(self, host: Player, player_id: str) -> None:
        checks.check_may_remove(self.room, host, player_id)
        self._set_status(Player(player_id, ""), Status.REMOVED)

    def start(self, host: Player, request_id: str, player_ids: list[str]) -> None:
        """Start with exactly `player_ids`, or if that is empty with the connected members."""
        room = self.room
        if room.is_playing(host.id) or request_id in room.request_ids:
            return
        checks.check_host(room, host)
        room.request_ids = [*room.request_ids, request_id][-MAX_REQUEST_IDS:]
        connected = [each.id for each in room.members if self._is_connected(each.id)]
        checks.check_table(room, player_ids, connected, self.list_absent_ids())
        table = [each for each in connected if each in (player_ids or connected)]
        if not (room.offer and room.offer.player_ids == table):
            self.agreed_id = host.id
            self._offer_table(table)

    def answer(self, player: Player, offer_id: str, accepts: bool) -> None:
        offer = self.room.offer
        if offer and offer.id == offer_id and player.id in offer.player_ids:
            if accepts:
                offer.accept(player.id)
            else:
                self.drop(player.id)
        elif accepts and not self.room.is_playing(player.id):
            raise checks.build_offer_missed_error()

    def end_match(self) -> None:
        hold_ms = self._get_hold_ms(DAYS_KEPT, REMATCH_MS)
        for player in self.room.list_players(Status.SEATED):
            self._set_status(player, Status.AWAITED).expires = self.lobby.now + hold_ms
        self.room.state = RoomState.AWAITING_REMATCH
        self.extend_life()

    def extend_life(self) -> None:
        if self.room.clock.in_days:
            self.room.expires = self.lobby.now + DAYS_KEPT * self.timing.day_ms

    def settle(self) -> None:
        """Apply what time and the players' other calls have caused. It never starts a match."""
        room, now = self.room, self.lobby.now
        if room.match_id:
            return
        for member in room.members:
            if not self._keeps_seat(member.id):
                self.drop(member.id)
        for each in room.list_participants(*HELD):
            if each.status is Status.AWAITED and each.expires <= now:
                self.drop(each.player.id)
            elif each.status is Status.INVITED and (each.expires <= now or not room.members):
                self.end_hold(each.player.id)
        if room.offer and room.offer.ends <= now:
            for player_id in room.offer.unanswered:
                room.participants[player_id].absent_until = now + self.timing.presence_ms
            room.offer = None
        self._update_state()

    def is_ready(self) -> bool:
        """Return whether the room starts by itself: it is full, or all ask for the same table."""
        room, members = self.room, self.room.list_participants(Status.SEATED)
        if room.match_id or room.offer or not members or self.list_absent_ids():
            return False
        if not room.empty_seats and (room.clock.in_days or room.listed or room.has_invited):
            return True
        is_same_table = {each.player.id for each in members} == set(room.table)
        is_agreed = all(each.wants_rematch for each in members)
        return is_same_table and is_agreed and not room.list_participants(*HELD)

    def advance(self) -> None:
        """Offer the table if the room is ready, and start the match once all have accepted."""
        self.settle()
        if self.is_ready():
            self._offer_table([each.id for each in self.room.members])
        if self.room.offer and not self.room.offer.unanswered:
            self._start_match(self.room.offer.player_ids)
        self._update_state()

    def _update_state(self) -> None:
        room = self.room
        if room.match_id:
            room.state = RoomState.IN_MATCH
        elif room.offer:
            room.state = RoomState.AWAITING_ANSWERS
        elif room.list_participants(Status.AWAITED):
            room.state = RoomState.AWAITING_REMATCH
        else:
            room.state = RoomState.OPEN if room.members else RoomState.CLOSED
        has_host = bool(room.members) and self._is_connected(room.host_id)
        room.is_in_lobby = room.listed and has_host and room.free_seats > 0
        room.listed_absent_ids = self.list_absent_ids() if room.is_in_lobby else []

    def _offer_table(self, player_ids: list[str]) -> None:
        room = self.room
        asked = [
            id_ for id_ in player_ids if room.participants[id_].asks_first and id_ != self.agreed_id
        ]
        ends = self.lobby.now + OFFER_MS
        room.offer = Offer(f"{room.code}.{generate_id()}", ends, player_ids, asked)

    def _start_match(self, player_ids: list[str]) -> None:
        room = self.room
        players = tuple(each for each in room.members if each.id in player_ids)
        for each in list(room.participants.values()):
            if each.status is not Status.REMOVED:
                self.drop(each.player.id)
        for player in players:
            self._set_status(player, Status.SEATED)
        lineup = Lineup(Mode.ROOM, players, tuple(room.bots), room.rules, room.clock, room.code)
        lineup = replace(lineup, hints=room.hints, listed=room.listed, rated=room.rated)
        self.lobby.reserve_match(lineup)
        room.state, room.offer, room.expires = RoomState.IN_MATCH, None, 0
        room.latest_match_id, room.table = lineup.match_id, player_ids

    def _set_status(self, player: Player, status: Status) -> Participant:
        room = self.room
        self.drop(player.id)
        participant = room.participants[player.id] = Participant(player, status, room.revision)
        if len(same := room.list_participants(status)) > MAX_FORMER_PARTICIPANTS:
            self.drop(same[0].player.id)
        return participant

    def drop(self, player_id: str) -> None:
        """Forget a participant, and free any seat in their record."""
        room = self.room
        room.participants.pop(player_id, None)
        if room.offer and player_id in room.offer.player_ids:
            room.offer = None
        if self.leases.pop(player_id, None) is not None:
            record = self.lobby.players[player_id]
            record.day_rooms = [each for each in record.day_rooms if each != room.code]
            if record.room == room.code:
                self.lobby.vacate_room(player_id)

    def _keeps_seat(self, player_id: str) -> bool:
        if self.room.clock.in_days:
            return self.room.expires > self.lobby.now
        last_seen = self.leases[player_id] - self.timing.presence_ms
        is_recent = last_seen + self.timing.seat_ms > self.lobby.now
        return is_recent and self.lobby.players[player_id].room == self.room.code

    def _is_connected(self, player_id: str) -> bool:
        return self.room.clock.in_days or self.leases[player_id] > self.lobby.now

    def _get_hold_ms(self, days: int, live_ms: int) -> int:
        return days * self.timing.day_ms if self.room.clock.in_days else live_ms


def find_rematch_requester(room: Room) -> Player | None:
    members = room.list_participants(Status.SEATED)
    return next((each.player for each in members if each.wants_rematch), None)
