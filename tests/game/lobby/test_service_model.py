"""Drives a real replica with random calls, and checks the lobby's invariants after each.

`LOBBY_MODEL_EXAMPLES` sets the number of examples, and `LOBBY_MODEL_SEED` their seed.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from functools import wraps
from pathlib import Path
from typing import Any

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from goldtower.v1 import manners_pb2, matches_pb2, matchmaking_pb2, tournaments_pb2
from goldtower.v1 import rooms_pb2 as pb
from goldtower_backend.lineup import Lineup, generate_id
from goldtower_backend.lobby import QUEUES, LobbyStore
from goldtower_sdk import ServiceError
from tests.game.lobby.service_world import (
    HELD_STANDINGS,
    Actor,
    Search,
    ServiceWorld,
    Start,
    check_is_no_fault,
    is_refusal,
    wait_until_empty,
)
from tests.support import raw
from tests.support.correspondence import read_open_notices
from tests.support.deployment import Deployment
from tests.support.lobby_clock import LobbyClock
from tests.support.players import PASSWORD, ban_player, register_client
from tests.support.waiting import TIMEOUT_SECONDS, wait_until

EXAMPLE_COUNT = int(os.environ.get("LOBBY_MODEL_EXAMPLES", "4"))
SEED = int(os.environ.get("LOBBY_MODEL_SEED", "0"))
STEP_COUNT = 30
ACTOR_KINDS = ("account", "account", "account", "guest")
# A room's own fields, or the caller's match, show these refusals beforehand.
PREDICTABLE_REASONS = ("ALREADY_IN_MATCH", "ACCOUNTS_ONLY", "PEOPLE_ONLY", "LIMIT_REACHED")
indexes, flags, rare_flags = st.integers(0, 3), st.booleans(), st.sampled_from([False] * 3 + [True])


class InvariantViolation(BaseException):
    """Not an `Exception`, which Hypothesis would replay: a replay depends on timing."""


def step(**strategies: st.SearchStrategy) -> Callable:
    """Make a rule of a coroutine that takes an actor. The invariants are checked after it."""

    def decorate(function: Callable[..., Awaitable[None]]) -> Callable:
        async def run_step(model: ServiceModel, actor: int, **arguments: Any) -> None:
            async with asyncio.timeout(2 * TIMEOUT_SECONDS):  # So that a hang lists its steps.
                await function(model, model.world.actors[actor], **arguments)
                await model.world.check_invariants()
            model.world.commanding = None
            model.world.step_count += 1

        @wraps(function)
        def run_rule(model: ServiceModel, **arguments: Any) -> None:
            model.steps.append(f"{function.__name__} {arguments}")
            try:
                model.runner.run(run_step(model, **arguments))
            except Exception as error:
                raise InvariantViolation("\n".join(["after these steps:", *model.steps])) from error

        return rule(actor=indexes, **strategies)(run_rule)

    return decorate


def select_item[T](items: list[T], index: int) -> T | None:
    """Count from the newest. No strategy may depend on the state, which varies with timing."""
    return items[-1 - index % len(items)] if items else None


class ServiceModel(RuleBasedStateMachine):
    def __init__(self, runner: asyncio.Runner, world: ServiceWorld) -> None:
        super().__init__()
        self.runner, self.world, self.call = runner, world, world.call
        self.steps: list[str] = []
        world.reset()
        world.actors = [runner.run(world.create_actor(kind)) for kind in ACTOR_KINDS]

    def teardown(self) -> None:
        self.runner.run(self.close_clients())

    async def close_clients(self) -> None:
        await self.world.cancel_calls()
        for each in self.world.starts:
            each.task.cancel()
        await self.world.stack.aclose()

    @initialize(seats=st.integers(2, 4), asks=st.tuples(flags, flags))
    def seat_first_table(self, seats: int, asks: tuple[bool, bool]) -> None:
        self.seat_table(host=0, seats=seats, listed=False, asks=asks, starts=True)

    @rule(
        host=indexes,
        seats=st.integers(2, 4),
        listed=flags,
        asks=st.tuples(flags, flags),
        starts=flags,
    )
    def seat_table(
        self, host: int, seats: int, listed: bool, asks: tuple[bool, bool], starts: bool
    ) -> None:
        """Run the steps that lead to an offer or a match, which random ones seldom reach."""
        options = {"days": False, "invitee": None, "is_repeated": False}
        self.create_room(actor=host, seats=seats, listed=listed, asks=asks[0], **options)
        self.join_room(actor=host - 1, index=0, asks=asks[1], is_repeated=False)
        if starts:
            self.start_room(actor=host, index=0, named=None)

    @step(
        seats=st.integers(2, 4),
        listed=flags,
        days=rare_flags,
        invitee=st.none() | indexes,
        asks=flags,
        is_repeated=flags,
    )
    async def create_room(
        self,
        actor: Actor,
        seats: int,
        listed: bool,
        days: bool,
        invitee: int | None,
        asks: bool,
        is_repeated: bool,
    ) -> None:
        invited = [] if invitee is None else [self.world.actors[invitee]]
        request = pb.CreateRoomRequest(
            request_id=generate_id(),
            seats=seats,
            listed=listed,
            clock={"turn_days": 1} if days else None,
            invite=[each.name for each in invited],
            ask_first=asks,
        )
        if not is_refusal(reply := await self.call(actor, request, is_repeated)):
            code = reply.room.code
            self.world.rooms[code], actor.asks_first[code] = reply.room, asks
            for each in invited:
                each.held_codes.add(code)

    @step(index=indexes, asks=flags, is_repeated=flags)
    async def join_room(self, actor: Actor, index: int, asks: bool, is_repeated: bool) -> None:
        code = select_item([*self.world.rooms], index // 2)
        await self.take_seat(actor, pb.JoinRoomRequest(code=code, ask_first=asks), is_repeated)

    @step(index=indexes, asks=flags, is_repeated=flags)
    async def join_shown_room(
        self, actor: Actor, index: int, asks: bool, is_repeated: bool
    ) -> None:
        if code := select_item(await self.list_shown_codes(actor), index):
            await self.take_seat(actor, pb.JoinRoomRequest(code=code, ask_first=asks), is_repeated)

    @step(asks=flags, is_repeated=flags, by_all=flags)
    async def request_rematch(
        self, actor: Actor, asks: bool, is_repeated: bool, by_all: bool
    ) -> None:
        for each in self.world.actors if by_all else [actor]:
            codes = [code for code, table in self.world.last_tables.items() if each.id in table]
            for code in codes[-1:]:
                request = pb.RematchRequest(code=code, ask_first=asks)
                await self.take_seat(each, request, is_repeated)

    async def take_seat(self, actor: Actor, request: Any, is_repeated: bool) -> None:
        code = request.code
        self.world.commanding = actor.id, code
        reply = await self.call(actor, request, is_repeated)

        async def list_faults() -> list[str]:
            is_shown = code in await self.list_shown_codes(actor)
            return [f"{code} is shown, but refuses: {reply!r}"] if is_shown else []

        if not is_refusal(reply):
            if reply.room.match_id not in self.world.checked_match_ids:
                actor.asks_first[code] = request.ask_first
                if isinstance(request, pb.RematchRequest):
                    actor.rematch_codes.add(code)
                self.record_own_offer(actor, reply.room)
            await self.world.check_matches()
        elif reply.reason not in PREDICTABLE_REASONS:
            await wait_until_empty(list_faults)

    async def list_shown_codes(self, actor: Actor) -> list[str]:
        """Return this example's rooms that the lobby or a notice offers to `actor`."""
        codes = [each.code for each in await actor.client.open_rooms()]
        notices = await read_open_notices(actor.client)
        codes += [each.room_code for each in notices if each.kind in HELD_STANDINGS]
        return [each for each in self.world.rooms if each in codes]

    def record_own_offer(self, actor: Actor, room: pb.Room) -> None:
        """A command that fills the table is its caller's acceptance."""
        if room.offer.id and not room.offer.needs_answer:
            actor.accepted_tables[room.code] = {each.id for each in room.members}

    def find_room_code(self, actor: Actor, index: int) -> tuple[Actor, str]:
        """Return a room that waits and one of its members, if there is one, preferring `actor`."""
        for each in (actor, *self.world.actors):
            if code := select_item([e.room_code for e in each.seats if not e.match_id], index):
                return each, code
        return actor, [*self.world.rooms][-1]

    @step(
        index=indexes,
        command=st.sampled_from(["bots", "list", "invite", "withdraw", "remove"]),
        value=indexes,
        is_repeated=flags,
    )
    async def change_room(
        self, actor: Actor, index: int, command: str, value: int, is_repeated: bool
    ) -> None:
        (actor, code), other = self.find_room_code(actor, index), self.world.actors[value]
        request = {
            "bots": pb.SetBotsRequest(code=code, bots=[matches_pb2.BOT_LEVEL_EASY] * (value % 3)),
            "list": pb.SetListedRequest(code=code, listed=bool(value % 2)),
            "invite": pb.InviteRequest(code=code, names=[other.name]),
            "withdraw": pb.WithdrawInvitationRequest(code=code, player_id=other.id),
            "remove": pb.RemoveMemberRequest(code=code, player_id=other.id),
        }[command]
        self.world.commanding = actor.id, code
        if not is_refusal(reply := await self.call(actor, request, is_repeated)):
            self.record_own_offer(actor, reply.room)
            if command == "invite" and other.id not in {e.id for e in reply.room.members}:
                other.held_codes.add(code)
            elif command == "remove":
                self.forget_seat(other, code)

    @step(index=indexes, is_held=flags, is_repeated=flags)
    async def leave_room(self, actor: Actor, index: int, is_held: bool, is_repeated: bool) -> None:
        code = is_held and select_item([e for e in self.world.rooms if e in actor.held_codes], 0)
        actor, code = (actor, code) if code else self.find_room_code(actor, index)
        await self.call(actor, pb.LeaveRoomRequest(code=code), is_repeated)
        await self.world.check_matches()
        self.forget_seat(actor, code)

    def forget_seat(self, actor: Actor, code: str) -> None:
        actor.asks_first.pop(code, None)
        actor.rematch_codes.discard(code)

    @step(index=indexes, named=st.none() | st.lists(indexes, max_size=3))
    async def start_room(self, actor: Actor, index: int, named: list[int] | None) -> None:
        """Start with the `named` members, or with None all of them."""
        actor, code = self.find_room_code(actor, index)
        if not ((room := await self.world.read_room(actor, code)) and room.members):
            return
        host = next((each for each in self.world.actors if each.id == room.host_id), actor)
        room = await self.world.read_room(host, code) or room
        ids = [each.id for each in room.members]
        ids = ids if named is None or not ids else [ids[each % len(ids)] for each in named]
        request = pb.StartRoomRequest(code=code, request_id=generate_id(), player_ids=ids)
        self.world.starts.append(Start(host, request, room, await self.send_start(host, request)))

    @step()
    async def retry_start(self, _: Actor) -> None:
        """Repeat a start that the room has recorded. It adds no consent."""
        for each in self.world.starts[-1:]:
            reply = each.task.result() if each.task.done() else None
            if each.host in self.world.actors and reply and not is_refusal(reply):
                self.world.starts.pop()
            elif not (is_refusal(reply) and "not everyone has accepted" in str(reply)):
                return
            if each.host in self.world.actors:
                (await self.send_start(each.host, each.request)).cancel()

    async def send_start(self, host: Actor, request: pb.StartRoomRequest) -> asyncio.Task:
        """Return the call once it has ended, or waits for answers."""
        task = asyncio.create_task(self.call(host, request))

        async def is_answered() -> bool:
            await asyncio.wait([task], timeout=0.1)
            room = None if task.done() else await self.world.read_room(host, request.code)
            return task.done() or bool(room and room.offer.id)

        await wait_until(is_answered)
        if task.done():
            task.result()
        return task

    @step(accepts=st.sampled_from([True, True, False]), by_all=flags, is_repeated=flags)
    async def answer_offers(
        self, actor: Actor, accepts: bool, by_all: bool, is_repeated: bool
    ) -> None:
        for each in self.world.actors if by_all else [actor]:
            offer_ids = [search.offer_id for search in each.searches if search.offer_id]
            for code in [e.room_code for e in each.seats if not e.match_id]:
                if (room := await self.world.read_room(each, code)) and room.offer.needs_answer:
                    offer_ids.append(room.offer.id)
                    each.accepted_tables[code] = {e.id for e in room.members if accepts}
            for offer_id in offer_ids:
                each.accepted_offer_ids.update([offer_id] * accepts)
                request = matchmaking_pb2.AnswerOfferRequest(offer_id=offer_id, accept=accepts)
                await self.call(each, request, is_repeated)
            await self.world.check_matches()

    @rule(actor=indexes, asks=flags, accepts=flags)
    def pair_two_players(self, actor: int, asks: bool, accepts: bool) -> None:
        self.resign(actor=actor, by_all=True)
        self.find_match(actor=actor, seats=2, is_ranked=False, asks=asks, by_two=True)
        if accepts:
            self.answer_offers(actor=actor, accepts=True, by_all=True, is_repeated=False)

    @rule(actor=indexes, asks=flags, by_all=flags)
    def finish_and_request_rematch(self, actor: int, asks: bool, by_all: bool) -> None:
        self.resign(actor=actor, by_all=True)
        self.request_rematch(actor=actor, asks=asks, is_repeated=False, by_all=by_all)

    @step(seats=st.sampled_from([2, 2, 3]), is_ranked=rare_flags, asks=flags, by_two=flags)
    async def find_match(
        self, actor: Actor, seats: int, is_ranked: bool, asks: bool, by_two: bool
    ) -> None:
        mode = matches_pb2.MODE_RANKED if is_ranked else matches_pb2.MODE_CASUAL
        neighbor = self.world.actors[self.world.actors.index(actor) - 1]
        for each in [actor, neighbor] if by_two else [actor]:
            request = matchmaking_pb2.FindMatchRequest(
                request_id=generate_id(),
                seats=seats,
                mode=mode,
                ask_first=asks and not each.client.session.player.bot,
            )
            each.searches.append(search := Search(request))
            await self.open_search(each, search)
        await self.pair_tickets()

    async def open_search(self, actor: Actor, search: Search) -> None:
        has_reported = asyncio.Event()

        async def read_reports() -> None:
            try:
                async with aclosing(raw.open_stream(actor.client, search.request)) as reports:
                    async for report in reports:
                        search.offer_id = report.progress.offer.id
                        await self.world.check_opens(actor, report.found.match_id)
                        has_reported.set()
            except ServiceError as error:
                check_is_no_fault(error)
            finally:
                search.offer_id = ""
                has_reported.set()

        search.task = asyncio.create_task(read_reports())
        await has_reported.wait()

    async def pair_tickets(self) -> None:
        """Claim tables as the matchmaker does, but at a known step."""
        async with self.world.deployment.create_store() as store:
            lobby, actor_ids = LobbyStore(store), {each.id for each in self.world.actors}
            for queue in (each for each in QUEUES if each.seats < 4):
                waiting, _ = await lobby.list_waiting(queue)
                tickets = [each for each in waiting if each.player.id in actor_ids][: queue.seats]
                if len(tickets) == queue.seats:
                    players = tuple(each.player for each in tickets)
                    await lobby.claim_table(tickets, Lineup(queue.mode, players))

    @step(index=indexes, is_repeated=flags)
    async def cancel_search(self, actor: Actor, index: int, is_repeated: bool) -> None:
        if search := select_item(actor.searches, index // 2):
            request = matchmaking_pb2.CancelSearchRequest(request_id=search.request.request_id)
            await self.call(actor, request, is_repeated)
            await self.world.check_matches()
            await search.task
            actor.searches.remove(search)
            await self.open_search(actor, search)  # A late retry must not queue again.
            await self.pair_tickets()
            search.task.cancel()

    @step(is_repeated=flags)
    async def start_bot_match(self, actor: Actor, is_repeated: bool) -> None:
        bots = [matches_pb2.BOT_LEVEL_EASY]
        request = matches_pb2.StartBotMatchRequest(request_id=generate_id(), bots=bots)
        if not is_refusal(reply := await self.call(actor, request, is_repeated)):
            actor.bot_match_ids.add(reply.match_id)

    @step(by_all=flags)
    async def resign(self, actor: Actor, by_all: bool) -> None:
        for each in self.world.actors if by_all else [actor]:
            for match_id in filter(None, (seat.match_id for seat in each.seats)):
                await self.call(each, matches_pb2.ResignRequest(match_id=match_id))

    @step(other=indexes, blocks=flags, is_repeated=flags)
    async def set_block(self, actor: Actor, other: int, blocks: bool, is_repeated: bool) -> None:
        target = self.world.actors[other]
        request: Any = manners_pb2.UnblockRequest(player_id=target.id)
        if blocks:
            request = manners_pb2.BlockRequest(player_id=target.id, name=target.name)
            actor.blocked_ids.add(target.id)
        await self.call(actor, request, is_repeated)

    @step(days=rare_flags, entrants=st.sets(indexes, min_size=1), is_repeated=flags)
    async def create_tournament(
        self, actor: Actor, days: bool, entrants: set[int], is_repeated: bool
    ) -> None:
        request = tournaments_pb2.CreateTournamentRequest(
            request_id=generate_id(),
            name="Cup",
            seats=2,
            round_count=2,
            clock={"turn_days": 1} if days else None,
        )
        if not is_refusal(reply := await self.call(actor, request, is_repeated)):
            self.world.tournament_ids.append(reply.tournament.id)
            for index in sorted(entrants):
                await self.join_tournament(self.world.actors[index], reply.tournament.id)

    async def join_tournament(self, actor: Actor, tournament_id: str) -> None:
        before = await actor.client.tournament(tournament_id)
        request = tournaments_pb2.JoinTournamentRequest(tournament_id=tournament_id)
        if not is_refusal(reply := await self.call(actor, request, is_repeated=True)):
            actor.tournament_ids.add(tournament_id)
        elif not any(actor.id in each.blocked_ids for each in self.world.actors):
            after = await actor.client.tournament(tournament_id)
            shown = {before.join_eligibility, after.join_eligibility}
            is_organiser_gone = before.organiser.id not in {each.id for each in self.world.actors}
            assert shown != {tournaments_pb2.JOIN_ELIGIBILITY_ALLOWED} or is_organiser_gone, reply

    @step(
        command=st.sampled_from(["start", "start", "join", "leave", "remove", "cancel"]),
        is_repeated=flags,
    )
    async def change_tournament(self, actor: Actor, command: str, is_repeated: bool) -> None:
        if not (tournament_id := select_item(self.world.tournament_ids, 0)):
            return
        if command == "join":
            await self.join_tournament(actor, tournament_id)
            return
        organiser_id = (await actor.client.tournament(tournament_id)).organiser.id
        organiser = next((each for each in self.world.actors if each.id == organiser_id), actor)
        request = {
            "start": tournaments_pb2.StartTournamentRequest(),
            "leave": tournaments_pb2.LeaveTournamentRequest(),
            "remove": tournaments_pb2.LeaveTournamentRequest(player_id=actor.id),
            "cancel": tournaments_pb2.CancelTournamentRequest(),
        }[command]
        request.tournament_id = tournament_id
        reply = await self.call(actor if command == "leave" else organiser, request, is_repeated)
        if command in ("leave", "remove") and not is_refusal(reply):
            await self.world.check_matches()
            actor.tournament_ids.discard(tournament_id)

    @step(
        command=st.sampled_from(["delete", "ban", "register", "sign out", "restart"]),
        kind=st.sampled_from(["account", "guest", "bot"]),
    )
    async def interrupt(self, actor: Actor, command: str, kind: str) -> None:
        """Change an account, or restart the replica. One rule, so that these are rare."""
        world, player = self.world, actor.client.session.player
        if command == "restart":
            await self.restart_replica()
        elif command == "register" and player.guest:
            await register_client(actor.client)
        elif command == "sign out" and not (player.guest or player.bot):
            await actor.client.sign_out_everywhere()
            await actor.client.sign_in(player.name, PASSWORD)
        elif command in ("delete", "ban"):
            if command == "ban":
                await ban_player(world.deployment, actor.client)
            else:
                await actor.client.delete_account("" if player.guest else PASSWORD)
            world.actors[world.actors.index(actor)] = await world.create_actor(kind)

    async def restart_replica(self) -> None:
        """Open searches resume on the new replica, as the SDK's would."""
        actors = self.world.actors
        searches = [(a, each) for a in actors for each in a.searches if not each.task.done()]
        await self.world.deployment.stop_in_process_services()
        await self.world.start_replica()
        for actor, search in searches:
            await search.task
            await self.open_search(actor, search)

    @step(seconds=st.sampled_from([4, 21, 21, 61, 61, 601, 3601]))
    async def advance_time(self, _: Actor, seconds: int) -> None:
        self.world.clock.advance(seconds)
        await self.pair_tickets()


@pytest.mark.one_redis
def test_random_calls_keep_the_invariants(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    deployment = Deployment(tmp_path)
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        try:
            runner.run(deployment.start_redis())
            world = ServiceWorld(deployment, LobbyClock(deployment, monkeypatch))
            runner.run(world.start_replica())
            run_state_machine_as_test(
                seed(SEED)(lambda: ServiceModel(runner, world)),
                settings=settings(
                    max_examples=EXAMPLE_COUNT,
                    stateful_step_count=STEP_COUNT,
                    suppress_health_check=list(HealthCheck),
                ),
            )
        finally:
            runner.run(deployment.close())
    print(
        world.step_count,
        "steps",
        {matches_pb2.Mode.Name(mode): count for mode, count in world.match_counts.items()},
    )
    assert world.match_counts[matches_pb2.MODE_ROOM]
