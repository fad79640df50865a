"""The calls that a page may make. Most are the SDK's own, under the same names."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import aclosing, suppress
from datetime import datetime
from typing import Annotated, Any, Final

import grpc
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, validate_call

from goldtower.v1.accounts_pb2 import Player, Session
from goldtower.v1.rooms_pb2 import Room
from goldtower.v1.tournaments_pb2 import Tournament
from goldtower_engine import HouseRules, LockRule, MeldKind, Terrain, parse_card
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.suggestions import MAX_BLANK_WILDS, list_meld_kinds
from goldtower_sdk import Client, ServiceError
from goldtower_sdk.errors import build_template_metadata
from goldtower_web.match_streams import MatchStreams
from goldtower_web.plain import plain
from goldtower_web.reviews import outline, whole_mistake

MAX_TEXT_LENGTH: Final = 2048  # Of any argument. It is checked before anything reads the text.
MELD_KINDS_PER_SECOND: Final = 20  # For each address.


class ChosenRules(BaseModel):
    """The page's house rules. Compiling `HouseRules` erases the types that pydantic would read."""

    start_money: int | None = None
    goal_money: int | None = None
    board: tuple[Terrain, ...] | None = None
    lock: LockRule | None = None
    declare_goal: bool | None = None


def _house_rules(chosen: dict[str, Any] | None) -> HouseRules | None:
    return HouseRules(**ChosenRules(**chosen).model_dump(exclude_none=True)) if chosen else None


def _few_wilds(cards: list[str]) -> list[str]:
    if cards.count("*") > MAX_BLANK_WILDS:
        raise ValueError(f"there are only {MAX_BLANK_WILDS} wilds")
    return cards


Token = Annotated[str, Field(pattern=r"^[!-~]*$")]  # What gRPC's metadata can carry.
CardText = Annotated[str, Field(pattern=r"^[A-Z*][0-9]{0,2}$")]
Pick = Annotated[list[CardText], Field(max_length=100), AfterValidator(_few_wilds)]


async def _with_progress(
    work: Callable[[Callable[[Any], None]], Coroutine[Any, Any, Any]], result_name: str
) -> AsyncGenerator[dict[str, Any]]:
    """Yields each `progress` that `work` reports to its argument, and then its result."""
    updates: asyncio.Queue[Any] = asyncio.Queue()
    working = asyncio.create_task(work(updates.put_nowait))
    working.add_done_callback(lambda _: updates.shutdown())
    try:
        while True:
            yield {"progress": plain(await updates.get())}
    except asyncio.QueueShutDown:
        yield {result_name: working.result()}
    finally:
        working.cancel()


class BrowserSession:
    """The calls that differ from the SDK's, for one tab. The page supplies the tokens."""

    def __init__(
        self,
        client: Client,
        connect: Callable[[Session], Client],
        may_name_melds: Callable[[], bool],
    ) -> None:
        self.client = client
        self._connect = connect
        self.matches = MatchStreams(client)
        self._may_name_melds = may_name_melds

    async def resume(
        self, access_token: Token, refresh_token: Token, player: dict[str, Any]
    ) -> None:
        self.client.session = Session(
            access_token=access_token, refresh_token=refresh_token, player=Player(**player)
        )

    async def start_bot_match(self, bots: list[str] | None = None, guided: bool = False) -> str:
        return await self.client.start_bot_match(bots or (), guided=guided)

    async def sign_in(self, name: str, password: str) -> Player:
        """Signs in. A guest who is left behind gives up their seat in a room."""
        before = self.client.session
        player = await self.client.sign_in(name, password)
        if before and before.player.guest and before.player.id != player.id:
            with suppress(ServiceError):  # Usually there is no such room.
                async with self._connect(before) as guest:
                    await guest.leave_room((await guest.room()).code)
        return player

    async def create_room(
        self,
        request_id: str,
        seats: int,
        rules: dict[str, Any] | None = None,
        turn_seconds: int | None = None,
        turn_days: int | None = None,
        reserve_days: int = 0,
        hints: bool = False,
        listed: bool = False,
        invite: list[str] | None = None,
        rated: bool = False,
    ) -> Room:
        return await self.client.create_room(
            seats,
            _house_rules(rules),
            turn_seconds=turn_seconds,
            turn_days=turn_days,
            reserve_days=reserve_days,
            hints=hints,
            listed=listed,
            invite=invite or (),
            rated=rated,
            ask_first=turn_days is None,
            request_id=request_id,
        )

    async def create_tournament(
        self,
        request_id: str,
        name: str,
        seats: int,
        rounds: int,
        rules: dict[str, Any] | None = None,
        turn_seconds: int | None = None,
        turn_days: int | None = None,
        reserve_days: int = 0,
        rated: bool = False,
        listed: bool = False,
        bots_admitted: bool = False,
        starts_at: str | None = None,
    ) -> Tournament:
        return await self.client.create_tournament(
            name,
            seats,
            rounds,
            rules=_house_rules(rules),
            turn_seconds=turn_seconds,
            turn_days=turn_days,
            reserve_days=reserve_days,
            rated=rated,
            listed=listed,
            bots_admitted=bots_admitted,
            starts_at=datetime.fromisoformat(starts_at) if starts_at else None,
            request_id=request_id,
        )

    def find_match(
        self, seats: int, ranked: bool, request_id: str = ""
    ) -> AsyncGenerator[dict[str, Any]]:
        def find(on_progress: Callable[[Any], None]) -> Coroutine[Any, Any, str]:
            return self.client.find_match(
                seats, ranked=ranked, on_progress=on_progress, request_id=request_id, ask_first=True
            )

        return _with_progress(find, "match_id")

    def review(self, match_id: str) -> AsyncGenerator[dict[str, Any]]:
        async def made(on_progress: Callable[[Any], None]) -> dict[str, Any]:
            return outline(await self.client.review(match_id, on_progress=on_progress))

        return _with_progress(made, "review")

    async def mistake(self, match_id: str, moves_played: int) -> dict[str, Any]:
        return whole_mistake(await self.client.review(match_id), moves_played)

    async def replay(self, match_id: str) -> AsyncGenerator[dict[str, Any]]:
        async with aclosing(self.client.replay(match_id)) as frames:
            async for frame in frames:
                yield plain(frame) | {"index": frame.moves_played}
                await asyncio.sleep(0)  # Live matches share this event loop.

    async def meld_kinds(self, cards: Pick) -> list[MeldKind]:
        if not self._may_name_melds():  # Limited here: it never reaches the game service.
            message = MessageTemplate(
                "meld_lookup_limit",
                "naming melds is limited to {maximum} a second from one address",
                maximum=MELD_KINDS_PER_SECOND,
            )
            raise ServiceError(
                grpc.StatusCode.RESOURCE_EXHAUSTED,
                message,
                "LIMIT_REACHED",
                build_template_metadata(message),
            )
        return list_meld_kinds([*map(parse_card, cards)])


def _validated(
    owner: Callable[[BrowserSession], object], *methods: Callable[..., Any]
) -> dict[str, Any]:
    config = ConfigDict(strict=True, arbitrary_types_allowed=True, str_max_length=MAX_TEXT_LENGTH)
    check = validate_call(config=config)
    return {method.__name__: (owner, check(method)) for method in methods}


_CALLS: Final = {
    **_validated(
        lambda session: session,
        *(
            BrowserSession.resume,
            BrowserSession.sign_in,
            BrowserSession.start_bot_match,
            BrowserSession.create_room,
            BrowserSession.create_tournament,
            BrowserSession.find_match,
        ),
        *(BrowserSession.replay, BrowserSession.review, BrowserSession.mistake),
        BrowserSession.meld_kinds,
    ),
    **_validated(
        lambda session: session.matches, MatchStreams.watch, MatchStreams.play, MatchStreams.hint
    ),
    **_validated(
        lambda session: session.client,
        *(Client.sign_in_as_guest, Client.rename_guest, Client.register),
        *(Client.change_password, Client.sign_out_everywhere, Client.delete_account),
        *(Client.new_recovery_code, Client.recover_account),
        *(Client.become_bot, Client.new_bot_token),
        *(Client.request_password_reset, Client.reset_password),
        *(Client.watch_inbox, Client.mark_seen, Client.dismiss_notices, Client.delivery),
        *(Client.subscribe_to_push, Client.unsubscribe_from_push),
        *(Client.set_mail_address, Client.confirm_mail_address),
        *(Client.set_mail_notices, Client.unsubscribe_from_mail),
        *(Client.live_match, Client.my_matches, Client.public_matches, Client.cancel_search),
        *(Client.resign, Client.come_back, Client.record),
        *(Client.watch_lobby, Client.answer_offer),
        *(Client.room, Client.watch_room, Client.join_room, Client.set_bots),
        *(Client.invite, Client.withdraw_invitation, Client.remove_member, Client.set_listed),
        *(Client.start_room, Client.leave_room, Client.rematch),
        *(Client.tournaments, Client.watch_tournament, Client.export_tournament),
        *(Client.join_tournament, Client.leave_tournament),
        *(Client.start_tournament, Client.cancel_tournament),
        *(Client.profile, Client.leaderboard, Client.history, Client.summary),
        *(Client.recent_opponents, Client.send_phrase, Client.phrases),
        *(Client.block, Client.unblock, Client.blocked, Client.report),
    ),
}


def start_call(session: BrowserSession, name: str, arguments: dict[str, Any]) -> Any:
    """Returns a call's coroutine, or a stream's generator. Bad arguments raise `ValueError`."""
    if name not in _CALLS:
        raise ValueError("there is no such call")
    owner, method = _CALLS[name]
    return method(owner(session), **arguments)
