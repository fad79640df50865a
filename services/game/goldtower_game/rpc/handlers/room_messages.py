"""Encodes a room as the proto's `Room`."""

from typing import Final

from goldtower.v1 import matches_pb2
from goldtower.v1 import rooms_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_backend.lobby import Offer
from goldtower_game.contract.messages import BOT_LEVEL, encode_clock, encode_duration, encode_player
from goldtower_game.lobby.room import Room, RoomState, Status
from goldtower_game.lobby.room_transitions import RoomMachine
from goldtower_game.rpc.handlers.player_service import encode_rating
from goldtower_sdk.enums import EnumCodec
from goldtower_sdk.pieces import write_rules

ROOM_STATE: Final = EnumCodec(RoomState, pb.RoomState.Value, "ROOM_STATE")
ROOM_STANDING: Final = EnumCodec(Status, pb.RoomStanding.Value, "ROOM_STANDING")


def encode_listed_room(room: Room, absent_ids: list[str]) -> pb.Room:
    """Encode `room` as the lobby shows it, with no people but its members."""
    ratings = {id_: each.rating for id_, each in room.participants.items()}
    return pb.Room(
        code=room.code,
        state=ROOM_STATE.write(room.state),
        seats=room.seats,
        members=map(encode_player, room.members),
        host_id=room.host_id,
        bots=map(BOT_LEVEL.write, room.bots),
        rules=write_rules(room.rules),
        clock=encode_clock(room.clock),
        match_id=room.match_id,
        hints_allowed=room.hints,
        listed=room.listed,
        rated=room.rated,
        absent_ids=absent_ids,
        free_seats=room.free_seats,
        ratings={id_: encode_rating(*rating) for id_, rating in ratings.items() if rating},
    )


def encode_room(machine: RoomMachine, viewer: Player) -> pb.Room:
    room = machine.room
    message = encode_listed_room(room, machine.list_absent_ids())
    message.awaited.extend(map(encode_player, room.list_players(Status.AWAITED)))
    message.invited.extend(map(encode_player, room.list_players(Status.INVITED)))
    message.declined.extend(map(encode_player, room.list_players(Status.DECLINED)))
    message.last_match_id = "" if room.match_id else room.latest_match_id
    message.standing = ROOM_STANDING.write(room.get_status(viewer.id))
    if room.offer:
        message.offer.CopyFrom(encode_offer(room.offer, viewer, machine.lobby.now))
    return message


def encode_offer(offer: Offer, viewer: Player, now: int) -> matches_pb2.Offer:
    time_left, needs_answer = encode_duration(offer.ends - now), viewer.id in offer.unanswered
    return matches_pb2.Offer(id=offer.id, time_left=time_left, needs_answer=needs_answer)
