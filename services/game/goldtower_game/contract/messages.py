"""The small messages and enums that several of the contract's services share."""

from typing import Final

from google.protobuf.duration_pb2 import Duration

from goldtower.v1 import accounts_pb2, matches_pb2
from goldtower_backend.lineup import BotLevel, Clock, DayClock, Mode, Player, SeatKind
from goldtower_sdk.enums import EnumCodec

BOT_LEVEL: Final = EnumCodec(BotLevel, matches_pb2.BotLevel.Value, "BOT_LEVEL")
MODE: Final = EnumCodec(Mode, matches_pb2.Mode.Value, "MODE")
SEAT_KIND: Final = EnumCodec(SeatKind, accounts_pb2.SeatKind.Value, "SEAT_KIND")


def encode_duration(milliseconds: int) -> Duration:
    """Return `milliseconds` as a `Duration`, clamped at zero."""
    seconds, nanos = divmod(max(0, milliseconds) * 1_000_000, 1_000_000_000)
    return Duration(seconds=seconds, nanos=nanos)


def encode_player(player: Player) -> accounts_pb2.Player:
    return accounts_pb2.Player(
        id=player.id, name=player.name, guest=player.guest, bot=player.is_bot
    )


def encode_clock(clock: Clock) -> matches_pb2.Clock:
    message = matches_pb2.Clock(
        per_decision=encode_duration(clock.per_decision), reserve=encode_duration(clock.reserve)
    )
    if isinstance(clock, DayClock):
        message.turn_days, message.reserve_days = clock.turn_days, clock.reserve_days
    return message
