"""TournamentService."""

from contextlib import aclosing
from typing import Final

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.event_loop import run_cpu_bound
from goldtower_backend.lineup import Player
from goldtower_encoding.wire import Encoded, encode_bytes_field
from goldtower_engine.messages import MessageTemplate
from goldtower_game.accounts.names import normalize_name
from goldtower_game.contract.errors import Reason, RequestError
from goldtower_game.contract.paging import Paged
from goldtower_game.limits.quotas import Quotas
from goldtower_game.matches.clocks import Clocks
from goldtower_game.rpc.authenticator import Authenticator
from goldtower_game.rpc.clocks import parse_clock
from goldtower_game.rpc.context import CallContext
from goldtower_game.rpc.handlers.tournament_messages import (
    TOURNAMENT_FIELD,
    encode_response,
    encode_summary,
)
from goldtower_game.rpc.requests import (
    parse_page,
    parse_request_id,
    parse_tournament_id,
    reject_unknown_enums,
    validate_id,
)
from goldtower_game.tournaments.commands import TournamentCommands
from goldtower_game.tournaments.export import export_standings
from goldtower_game.tournaments.listing import ANONYMOUS_VIEWER, TournamentListing, ViewedSummary
from goldtower_game.tournaments.model import TournamentOptions
from goldtower_game.tournaments.reader import Snapshot, TimedSnapshot, TournamentReader
from goldtower_sdk.pieces import read_rules

MAX_NAME_LENGTH: Final = 60


class TournamentHandlers:
    def __init__(
        self,
        authenticator: Authenticator,
        quotas: Quotas,
        tournaments: TournamentCommands,
        reader: TournamentReader,
        listing: TournamentListing,
        clocks: Clocks,
    ) -> None:
        self._authenticator = authenticator
        self._quotas = quotas
        self._tournaments = tournaments
        self._reader = reader
        self._listing = listing
        self._clocks = clocks

    async def CreateTournament(
        self, request: pb.CreateTournamentRequest, context: CallContext
    ) -> Encoded:
        player, options = (
            await self._authenticator.admit_player(context),
            self._parse_options(request),
        )
        starts_at = request.starts_at.seconds * 1000 if request.HasField("starts_at") else None
        async with self._quotas.charge_tournament(player):
            made = await self._tournaments.create(
                player, parse_request_id(request.request_id), options, starts_at
            )
        return await self._encode_response(made, player)

    async def GetTournament(
        self, request: pb.GetTournamentRequest, context: CallContext
    ) -> Encoded:
        viewer = await self._authenticator.admit_optional_player(context)
        return await self._encode_response(
            await self._reader.read(parse_tournament_id(request.tournament_id)), viewer
        )

    async def WatchTournament(
        self, request: pb.WatchTournamentRequest, context: CallContext
    ) -> None:
        async with (
            self._authenticator.open_public_stream(context) as viewer,
            aclosing(self._reader.watch(parse_tournament_id(request.tournament_id))) as readings,
        ):
            previous = None
            async for reading in readings:
                await context.write(
                    await self._encode_response(reading, viewer, previous) if reading else b""
                )
                if reading and request.send_changes:
                    previous = reading.snapshot

    async def ListTournaments(
        self, request: pb.ListTournamentsRequest, context: CallContext
    ) -> Encoded:
        viewer = await self._authenticator.admit_optional_player(context) or ANONYMOUS_VIEWER
        if request.finished:
            page = await self._listing.list_finished(viewer, parse_page(request.page))
        else:
            page = Paged(await self._listing.list_current(viewer), next_cursor="")
        return await run_cpu_bound(_encode_page, page)

    async def JoinTournament(
        self, request: pb.JoinTournamentRequest, context: CallContext
    ) -> Encoded:
        player, id_ = (
            await self._authenticator.admit_player(context),
            parse_tournament_id(request.tournament_id),
        )
        async with self._quotas.charge_table(player):
            return await self._encode_response(await self._tournaments.join(player, id_), player)

    async def LeaveTournament(
        self, request: pb.LeaveTournamentRequest, context: CallContext
    ) -> Encoded:
        player, id_ = (
            await self._authenticator.admit_player(context),
            parse_tournament_id(request.tournament_id),
        )
        if (leaver_id := validate_id("player_id", request.player_id or player.id)) == player.id:
            return await self._encode_response(
                await self._tournaments.withdraw(player, id_), player
            )
        return await self._encode_response(
            await self._tournaments.remove(player, id_, leaver_id), player
        )

    async def StartTournament(
        self, request: pb.StartTournamentRequest, context: CallContext
    ) -> Encoded:
        player, id_ = (
            await self._authenticator.admit_player(context),
            parse_tournament_id(request.tournament_id),
        )
        return await self._encode_response(await self._tournaments.start(player, id_), player)

    async def CancelTournament(
        self, request: pb.CancelTournamentRequest, context: CallContext
    ) -> Encoded:
        player, id_ = (
            await self._authenticator.admit_player(context),
            parse_tournament_id(request.tournament_id),
        )
        return await self._encode_response(await self._tournaments.cancel(player, id_), player)

    async def ExportTournament(
        self, request: pb.ExportTournamentRequest, context: CallContext
    ) -> pb.ExportTournamentResponse:
        await self._authenticator.admit_optional_player(context)
        snapshot, _ = await self._reader.read(parse_tournament_id(request.tournament_id))
        return pb.ExportTournamentResponse(csv=await run_cpu_bound(export_standings, snapshot))

    async def _encode_response(
        self, reading: TimedSnapshot, viewer: Player | None, previous: Snapshot | None = None
    ) -> Encoded:
        viewed = await self._listing.summarize(reading, viewer or ANONYMOUS_VIEWER)
        return await encode_response(viewed, reading.snapshot, previous)

    def _parse_options(self, request: pb.CreateTournamentRequest) -> TournamentOptions:
        if not (name := normalize_name(request.name, MAX_NAME_LENGTH)):
            raise RequestError(
                Reason.BAD_REQUEST,
                MessageTemplate("tournament_name_required", "a tournament needs a name"),
            )
        with reject_unknown_enums():
            rules = read_rules(request.rules)
        return TournamentOptions(
            name,
            request.seats or 4,
            request.round_count or 3,
            parse_clock(request.clock, self._clocks),
            rules,
            request.rated,
            request.listed,
            request.bots_admitted,
        )


def _encode_page(page: Paged[ViewedSummary]) -> Encoded:
    entries = b"".join(
        encode_bytes_field(TOURNAMENT_FIELD, encode_summary(each)) for each in page.entries
    )
    return entries + pb.ListTournamentsResponse(next_cursor=page.next_cursor).SerializeToString()
