"""Serializes a tournament or its change. What all viewers share is serialized once."""

from functools import lru_cache
from typing import Final

from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.event_loop import run_cpu_bound
from goldtower_encoding.wire import Encoded, encode_bytes_field
from goldtower_game.contract.messages import encode_clock, encode_duration
from goldtower_game.rpc.handlers.tournament_changes import compute_change
from goldtower_game.rpc.handlers.tournament_details import (
    STATUS,
    encode_details,
    encode_participant,
)
from goldtower_game.tournaments.eligibility import Eligibility
from goldtower_game.tournaments.listing import ViewedSummary
from goldtower_game.tournaments.model import CancelReason, TieBreak
from goldtower_game.tournaments.reader import MAX_CACHE_SIZE, Snapshot
from goldtower_sdk.enums import EnumCodec
from goldtower_sdk.pieces import write_rules

CANCEL_REASON: Final = EnumCodec(CancelReason, pb.CancelReason.Value, "CANCEL_REASON")
ELIGIBILITY: Final = EnumCodec(Eligibility, pb.JoinEligibility.Value, "JOIN_ELIGIBILITY")
TIE_BREAK: Final = EnumCodec(TieBreak, pb.TieBreak.Value, "TIE_BREAK")
TOURNAMENT_FIELD: Final = pb.GetTournamentResponse.TOURNAMENT_FIELD_NUMBER  # In every response.


async def encode_response(
    viewed: ViewedSummary, snapshot: Snapshot, previous: Snapshot | None = None
) -> Encoded:
    """Return a response with the whole tournament, or if possible its change from `previous`."""
    summary = encode_summary(viewed)
    change = await run_cpu_bound(_serialize_change, previous, snapshot) if previous else None
    if change is None:
        details = await run_cpu_bound(_serialize_details, snapshot)
        return encode_bytes_field(TOURNAMENT_FIELD, summary + details)
    summary = encode_bytes_field(pb.TournamentChange.SUMMARY_FIELD_NUMBER, summary)
    return encode_bytes_field(pb.WatchTournamentResponse.CHANGE_FIELD_NUMBER, summary + change)


def encode_summary(viewed: ViewedSummary) -> Encoded:
    tournament, entry, eligibility, now = viewed
    options, next_round_at = tournament.options, tournament.next_round_at
    message = pb.Tournament(
        id=tournament.id,
        name=options.name,
        organiser=encode_participant(tournament.organiser),
        seats=options.seats,
        round_count=options.round_count,
        clock=encode_clock(options.clock),
        rules=write_rules(options.rules),
        rated=options.rated,
        listed=options.listed,
        bots_admitted=options.bots_admitted,
        round=tournament.round,
        next_round_in=encode_duration(next_round_at - now) if next_round_at else None,
        finished=tournament.finished,
        cancelled=tournament.cancelled,
        cancel_reason=CANCEL_REASON.write(tournament.cancel_reason),
        tie_break=TIE_BREAK.write(tournament.tie_break),
        join_eligibility=ELIGIBILITY.write(eligibility),
        entrant_count=tournament.entrant_count,
    )
    if tournament.starts_at:
        message.starts_at.FromMilliseconds(tournament.starts_at)
    if entry:
        message.status, message.match_id = STATUS.write(entry.status), entry.match_id
    return message.SerializeToString()


@lru_cache(MAX_CACHE_SIZE // 8)
def _serialize_details(snapshot: Snapshot) -> Encoded:
    return encode_details(snapshot).SerializeToString()


@lru_cache(MAX_CACHE_SIZE // 8)
def _serialize_change(previous: Snapshot, snapshot: Snapshot) -> Encoded | None:
    change = compute_change(previous, snapshot)
    return None if change is None else change.SerializeToString()
