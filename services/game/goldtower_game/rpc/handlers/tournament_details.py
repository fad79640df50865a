"""Encodes a tournament's standings and rounds, which are the same for every viewer."""

from collections.abc import Mapping
from typing import Final

from goldtower.v1 import accounts_pb2
from goldtower.v1 import tournaments_pb2 as pb
from goldtower_backend.lineup import Player
from goldtower_game.contract.messages import SEAT_KIND, encode_player
from goldtower_game.sql.players import DELETED_NAME
from goldtower_game.tournaments.model import Quit, Round, Status, Table
from goldtower_game.tournaments.reader import Snapshot, get_seat_kind
from goldtower_game.tournaments.standings import UNITS_PER_POINT, StandingRow, score_table
from goldtower_sdk.enums import EnumCodec

STATUS: Final = EnumCodec(Status, pb.EntrantStatus.Value, "ENTRANT_STATUS")


def encode_details(snapshot: Snapshot) -> pb.Tournament:
    indexes = index_standings(snapshot)
    return pb.Tournament(
        standings=map(encode_standing, snapshot.standings),
        rounds=[encode_round(each, indexes) for each in snapshot.tournament.rounds],
    )


def index_standings(snapshot: Snapshot) -> dict[str, int]:
    """Return each entrant's index in the standings, by player id."""
    return {row.entrant.player.id: index for index, row in enumerate(snapshot.standings)}


def encode_standing(row: StandingRow) -> pb.Standing:
    return pb.Standing(
        player=encode_participant(row.entrant.player),
        points=row.points,
        place=row.place,
        rivals_points=row.rivals_points,
        wins=row.wins,
        byes=row.byes,
        status=STATUS.write(row.entrant.status),
        kind=SEAT_KIND.write(get_seat_kind(row.entrant.player)),
    )


def encode_round(round_: Round, indexes: Mapping[str, int]) -> pb.Round:
    return pb.Round(
        tables=[encode_table(table, indexes) for table in round_.tables],
        byes=[indexes[player_id] for player_id in round_.byes],
        busy=[indexes[player_id] for player_id in round_.busy],
    )


def encode_table(table: Table, indexes: Mapping[str, int]) -> pb.Table:
    message = pb.Table(
        match_id=table.match_id, ended=table.places is not None, aborted=table.places == []
    )
    units = score_table(table)
    for number, player_id in enumerate(table.player_ids):
        message.seats.add(
            standing=indexes[player_id],
            points=units[player_id] / UNITS_PER_POINT if units else None,
            place=table.places[number] if table.places else 0,
            no_show=table.quits.get(player_id) is Quit.NO_SHOW,
        )
    return message


def encode_participant(player: Player) -> accounts_pb2.Player:
    return encode_player(player) if player.name else accounts_pb2.Player(name=DELETED_NAME)
