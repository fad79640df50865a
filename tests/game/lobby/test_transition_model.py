"""Drives the lobby's pure transitions with random commands, and checks their invariants."""

from copy import deepcopy
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from goldtower_backend.lineup import BotLevel, Clock, DayClock, Lineup, Mode, Player, generate_id
from goldtower_backend.lobby import LobbyState, Queue, SearchStatus, Ticket, searches
from goldtower_backend.lobby.records import LEASE_MS, PLAYER_CODEC, PlayerRecord
from goldtower_engine import HouseRules
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.lobby.checks import check_free
from goldtower_game.lobby.room import HELD, ROOM_CODEC, Room, RoomState, Status
from goldtower_game.lobby.room_notices import list_notices
from goldtower_game.lobby.room_transitions import RoomMachine, RoomTiming

DAY_MS = 24 * 3600 * 1000
TIMING = RoomTiming(presence_ms=60_000, seat_ms=DAY_MS, day_ms=DAY_MS)
PLAYERS = [Player(f"{number:020x}", f"Player {number}", guest=False) for number in range(4)]
QUEUES = [Queue(Mode.CASUAL, 2), Queue(Mode.RANKED, 2), Queue(Mode.CASUAL, 3)]
NEXT_STATES = {  # The diagram in docs/contributors/architecture.md.
    RoomState.OPEN: {"awaiting_answers", "in_match", "closed"},
    RoomState.AWAITING_ANSWERS: {"open", "awaiting_rematch", "in_match", "closed"},
    RoomState.IN_MATCH: {"awaiting_rematch", "closed"},
    RoomState.AWAITING_REMATCH: {"open", "awaiting_answers", "in_match", "closed"},
    RoomState.CLOSED: set(),
}
players, indexes, flags = st.sampled_from(PLAYERS), st.integers(0, 3), st.booleans()
has_rooms = precondition(lambda model: model.world.list_open_codes())


class World:
    """The stored records. Each transaction works on a copy, and an error discards it."""

    def __init__(self):
        self.lobby = LobbyState(1, {each.id: PlayerRecord() for each in PLAYERS})
        self.rooms, self.leases = {}, {}

    def list_open_codes(self):
        return [code for code, room in self.rooms.items() if room.state is not RoomState.CLOSED]

    def get_machine(self, code):
        return RoomMachine(self.rooms[code], self.lobby, self.leases[code], TIMING)

    def apply(self, code, command, caller=None):
        """Return the world after `command`, as `Rooms.apply` and `RoomRepository.save` would."""
        world = deepcopy(self)
        world.lobby.claims = []
        world.lobby.settle()
        if code is None:
            command(world.lobby)
        else:
            machine = world.get_machine(code)
            if caller and caller.id in machine.leases:
                machine.leases[caller.id] = world.lobby.now + TIMING.presence_ms
            machine.settle()
            if machine.room.state is RoomState.CLOSED:
                raise RequestError(Reason.ROOM_NOT_FOUND, "closed")
            command(machine)
            machine.advance()
        world.lobby.settle()
        return world


class LobbyModel(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.world = World()
        self.matches = {}  # Each unfinished match's lineup, by id.
        self.accepted = set()  # (offer id, player id)

    def run(self, code, command, caller=None, named=None, is_retried=True):
        """Apply a command and then its retry, which must change nothing. Return whether it ran."""
        before = self.world
        try:
            self.world = before.apply(code, command, caller)
        except RequestError:
            return False
        for claim in self.world.lobby.claims:
            self.check_consent(before, claim.lineup, caller, named)
            assert all(self.matches.pop(each).mode is Mode.BOTS for each in claim.displaced_ids)
            self.matches[claim.lineup.match_id] = claim.lineup
        if code:
            state, next_state = before.rooms[code].state, self.world.rooms[code].state
            assert next_state is state or next_state in NEXT_STATES[state]
        if is_retried:
            try:
                again = self.world.apply(code, command, caller)
            except RequestError:
                return True
            assert (again.lobby.claims, again.lobby.players) == ([], self.world.lobby.players)
            assert again.rooms == self.world.rooms
        return True

    def check_consent(self, before, lineup, caller, named):
        ids = {each.id for each in lineup.players}
        if lineup.mode is Mode.BOTS:
            assert ids == {caller.id}
        elif lineup.mode is not Mode.ROOM:
            for player_id in ids:
                queue = Queue(lineup.mode, len(ids) + len(lineup.bots))
                ticket = before.lobby.players[player_id].find_ticket(queue)
                assert before.lobby.is_waiting(ticket)
                assert not ticket.asks_first or (lineup.match_id, player_id) in self.accepted
        else:
            self.check_room_consent(before, lineup, ids, caller and caller.id, named)

    def check_room_consent(self, before, lineup, ids, caller_id, named):
        room = before.rooms[lineup.room]
        offer_id = room.offer.id if room.offer and {*room.offer.player_ids} == ids else None
        for player_id in ids - {caller_id}:
            assert room.has_member(player_id)
            if offer_id is None:
                assert not room.participants[player_id].asks_first
                assert room.clock.in_days or before.leases[room.code][player_id] > before.lobby.now
            elif room.participants[player_id].asks_first:
                assert (offer_id, player_id) in self.accepted
        if offer_id:
            assert lineup.bots == tuple(room.bots)
        elif named:
            assert ids == {*named}
        elif named is None:  # Nobody has pressed Start.
            is_full = len(ids) + len(lineup.bots) == room.seats
            starts_when_full = room.clock.in_days or lineup.listed or room.has_invited
            assert (is_full and starts_when_full) or ids == {*room.table}

    def run_in_room(self, index, caller, command, named=None):
        codes = self.world.list_open_codes()
        code = codes[index % len(codes)]
        room = self.world.rooms[code]
        caller = caller or next(
            (each for each in room.members if each.id == room.host_id), PLAYERS[0]
        )
        if self.run(code, lambda machine: command(machine, caller), caller, named):
            offer = self.world.rooms[code].offer
            if offer and offer != room.offer and caller.id not in offer.unanswered:
                self.accepted.add((offer.id, caller.id))

    @rule(player=players, seats=st.integers(2, 3), listed=flags, in_days=flags, asks_first=flags)
    def create_room(self, player, seats, listed, in_days, asks_first):
        if len(self.world.list_open_codes()) > 1:
            return
        clock = DayClock(DAY_MS, 0, 1, 0) if in_days else Clock(30_000, 0)
        world, code = deepcopy(self.world), f"ROOM{len(self.world.rooms)}"
        room = Room(seats, HouseRules(), clock, listed=listed, code=code, founder=player.id)
        world.rooms[code], world.leases[code] = room, {}
        machine = world.get_machine(code)
        try:
            machine.join(player, asks_first)
        except RequestError:
            return
        machine.extend_life()
        machine.advance()
        self.world = world

    @has_rooms
    @rule(index=indexes, player=players, asks_first=flags, wants_rematch=flags)
    def join_room(self, index, player, asks_first, wants_rematch):
        self.run_in_room(
            index, player, lambda room, _: room.join(player, asks_first, wants_rematch)
        )

    @has_rooms
    @rule(index=indexes, player=players)
    def leave_room(self, index, player):
        self.run_in_room(index, player, RoomMachine.leave)

    @has_rooms
    @rule(index=indexes, other=players, command=st.sampled_from(["invite", "withdraw", "remove"]))
    def change_participant(self, index, other, command):
        target = [other] if command == "invite" else other.id
        self.run_in_room(index, None, lambda room, host: getattr(room, command)(host, target))

    @has_rooms
    @rule(index=indexes, count=st.integers(0, 2))
    def set_bots(self, index, count):
        self.run_in_room(
            index, None, lambda room, host: room.set_bots(host, [BotLevel.EASY] * count)
        )

    @has_rooms
    @rule(index=indexes, listed=flags)
    def set_listed(self, index, listed):
        self.run_in_room(index, None, lambda room, host: room.set_listed(host, listed))

    @has_rooms
    @rule(index=indexes, named=st.lists(players, unique=True))
    def start_room(self, index, named):
        request_id, ids = generate_id(), [each.id for each in named]
        self.run_in_room(index, None, lambda room, host: room.start(host, request_id, ids), ids)

    @rule(index=indexes, accepts=st.sampled_from([True, True, False]))
    def answer_offer(self, index, accepts):
        offers = [(code, room.offer) for code, room in self.world.rooms.items() if room.offer]
        offers += [(None, each) for each in self.world.lobby.offers.values()]
        if not offers:
            return
        code, offer = offers[0]
        player_id = offer.unanswered[index % len(offer.unanswered)]
        (player,) = (each for each in PLAYERS if each.id == player_id)
        if accepts:
            self.accepted.add((offer.id, player_id))
        if code:
            self.run(code, lambda room: room.answer(player, offer.id, accepts), player)
        else:
            self.run(None, lambda lobby: searches.answer_offer(lobby, player_id, offer.id, accepts))

    @rule(player=players, queue=st.sampled_from(QUEUES), asks_first=flags)
    def find_match(self, player, queue, asks_first):
        call = Ticket(player, queue=queue, asks_first=asks_first, request_id=generate_id())
        call = replace(call, call_id=generate_id())

        def join_queue(lobby):
            check_free(lobby, player, asks_first)
            searches.join_queue(lobby, call)
            assert searches.get_search(lobby, call).status is SearchStatus.WAITING

        self.run(None, join_queue)

    @rule(player=players)
    def cancel_search(self, player):
        self.run(None, lambda lobby: searches.cancel_search(lobby, player.id))

    @rule(queue=st.sampled_from(QUEUES))
    def pair_tickets(self, queue):
        found = (record.find_ticket(queue) for record in self.world.lobby.players.values())
        if tickets := [each for each in found if each][: queue.seats]:
            bots = (BotLevel.NORMAL,) * (queue.seats - len(tickets))
            lineup = Lineup(queue.mode, tuple(each.player for each in tickets), bots)
            self.run(None, lambda lobby: searches.offer_table(lobby, tickets, lineup))

    @rule(player=players)
    def start_bot_match(self, player):
        def reserve_match(lobby):
            check_free(lobby, player)
            lobby.reserve_bot_match(Lineup(Mode.BOTS, (player,), (BotLevel.EASY,)), generate_id())

        self.run(None, reserve_match, player)

    @precondition(lambda model: model.matches)
    @rule(index=indexes)
    def end_match(self, index):
        lineup = self.matches.pop([*self.matches][index % len(self.matches)])
        for player in lineup.players:
            self.world.lobby.release_match(player.id, lineup.match_id)
        if lineup.room:
            self.world.get_machine(lineup.room).end_match()

    @rule(seconds=st.sampled_from([5, 21, 61, 601, 3601, 86_401]), connected=st.sets(players))
    def pass_time(self, seconds, connected):
        world = self.world
        world.lobby.now += seconds * 1000
        for player in connected:
            for ticket in world.lobby.players[player.id].tickets:
                world.lobby.leases[ticket.call_id] = world.lobby.now + LEASE_MS
            for leases in (each for each in world.leases.values() if player.id in each):
                leases[player.id] = world.lobby.now + TIMING.presence_ms

    @invariant()
    def check_after_sweep(self):
        for code in self.world.list_open_codes():
            if not self.run(code, lambda room: None):
                self.world.get_machine(code).settle()
        self.run(None, lambda lobby: None, is_retried=False)
        self.check_records()
        for code in self.world.list_open_codes():
            self.check_room(self.world.rooms[code])

    def check_records(self):
        for player in PLAYERS:
            record = self.world.lobby.players[player.id]
            assert PLAYER_CODEC.decode(PLAYER_CODEC.encode(record)) == record
            lineups = [each for each in self.matches.values() if player in each.players]
            assert {*record.matches} == {each.match_id for each in lineups}
            live_modes = [each.mode for each in lineups if not each.over_days]
            assert len(live_modes) <= 1
            waits = [each.asks_first for each in record.tickets]
            waits += [record.room_asks_first] if record.room else []
            assert not (live_modes and waits) or (live_modes == [Mode.BOTS] and all(waits))
            seated = {code for code, room in self.world.rooms.items() if room.has_member(player.id)}
            assert seated == {record.room, *record.day_rooms} - {""}

    def check_room(self, room):
        assert ROOM_CODEC.decode(ROOM_CODEC.encode(room)) == room
        assert room.free_seats >= 0
        assert (room.state is RoomState.IN_MATCH) == (room.match_id in self.matches)
        assert (room.state is RoomState.AWAITING_ANSWERS) == bool(room.offer)
        notices = list_notices(room)
        assert {each.id for each in room.list_players(Status.INVITED)} <= {*notices}
        for player in PLAYERS:
            status = room.get_status(player.id)
            is_barred = status is Status.REMOVED or (status is Status.UNINVITED and not room.listed)
            if player.id in notices:
                assert status in HELD or room.has_member(player.id)
            if status in HELD or (room.free_seats and not is_barred):
                self.check_can_join(room, player)

    def check_can_join(self, room, player):
        if room.clock.in_days or self.world.lobby.is_free(player):
            world = self.world.apply(room.code, lambda machine: machine.join(player, False), player)
            assert world.rooms[room.code].get_status(player.id) is Status.SEATED


TestLobbyModel = LobbyModel.TestCase
TestLobbyModel.settings = settings(
    max_examples=25, stateful_step_count=40, deadline=None, derandomize=True
)
