"""Serializes a tournament and its summary, for Redis and SQL. The keys are the stored format."""

from typing import Any, Final

import orjson

from goldtower_backend.formats import decode_versioned_json
from goldtower_backend.lineup import Clock, Player
from goldtower_engine.formats.rules import rules_from_json, rules_to_json
from goldtower_game.tournaments.model import (
    CancelReason,
    Entrant,
    Quit,
    Round,
    Status,
    Table,
    TieBreak,
    Tournament,
    TournamentOptions,
)
from goldtower_game.tournaments.summary import TournamentSummary

FORMAT: Final = 2


def write_tournament(tournament: Tournament) -> str:
    stored = _write_header(tournament) | {
        "lapses_at": tournament.lapses_at,
        "entrants": [
            {"player": each.player.to_values(), "status": each.status}
            for each in tournament.entrants.values()
        ],
        "barred": tournament.barred,
        "rounds": [
            {"tables": [*map(_write_table, each.tables)], "byes": each.byes, "busy": each.busy}
            for each in tournament.rounds
        ],
        "break_ends": tournament.break_ends,
        "told": tournament.last_notice_kind,
    }
    return orjson.dumps(stored).decode()


def read_tournament(text: str) -> Tournament:
    with decode_versioned_json(text, FORMAT) as stored:
        entrants = [
            Entrant(Player.from_values(each["player"]), Status(each["status"]))
            for each in stored["entrants"]
        ]
        return Tournament(
            **_read_header(stored, has_begun=bool(stored["rounds"])),
            lapses_at=stored["lapses_at"],
            entrants={each.player.id: each for each in entrants},
            barred=stored["barred"],
            rounds=[
                Round([*map(_read_table, each["tables"])], each["byes"], each["busy"])
                for each in stored["rounds"]
            ],
            break_ends=stored["break_ends"],
            last_notice_kind=stored["told"],
        )


def write_summary(summary: TournamentSummary) -> str:
    stored = _write_header(summary) | {
        "round": summary.round,
        "next_round_at": summary.next_round_at,
        "entrant_count": summary.entrant_count,
    }
    return orjson.dumps(stored).decode()


def read_summary(text: str) -> TournamentSummary:
    with decode_versioned_json(text, FORMAT) as stored:
        return TournamentSummary(
            **_read_header(stored, has_begun=bool(stored["round"])),
            round=stored["round"],
            next_round_at=stored["next_round_at"],
            entrant_count=stored["entrant_count"],
        )


def _write_header(tournament: Tournament | TournamentSummary) -> dict[str, Any]:
    options = tournament.options
    return {
        "format": FORMAT,
        "id": tournament.id,
        "organiser": tournament.organiser.to_values(),
        "choices": {
            "name": options.name,
            "seats": options.seats,
            "round_count": options.round_count,
            "clock": options.clock.to_values(),
            "rules": rules_to_json(options.rules),
            "rated": options.rated,
            "listed": options.listed,
            "bots_admitted": options.bots_admitted,
        },
        "starts_at": tournament.starts_at,
        "cancelled": tournament.cancelled,
        "cancel_reason": tournament.cancel_reason,
        "finished": tournament.finished,
        "tie_break": tournament.tie_break,
    }


def _read_header(stored: dict[str, Any], has_begun: bool) -> dict[str, Any]:
    """Return the constructor arguments that a tournament and its summary share."""
    if stored["format"] == 1:  # Places that players have seen must not change.
        tie_break = TieBreak.RIVALS_POINTS if has_begun else TieBreak.FEWEST_BYES
        stored = stored | {"tie_break": tie_break, "cancel_reason": None}
    options, cancel_reason = stored["choices"], stored["cancel_reason"]
    return {
        "id": stored["id"],
        "organiser": Player.from_values(stored["organiser"]),
        "options": TournamentOptions(
            name=options["name"],
            seats=options["seats"],
            round_count=options["round_count"],
            clock=Clock.from_values(options["clock"]),
            rules=rules_from_json(options["rules"]),
            rated=options["rated"],
            listed=options["listed"],
            bots_admitted=options["bots_admitted"],
        ),
        "starts_at": stored["starts_at"],
        "cancelled": stored["cancelled"],
        "cancel_reason": cancel_reason and CancelReason(cancel_reason),
        "finished": stored["finished"],
        "tie_break": TieBreak(stored["tie_break"]),
    }


def _write_table(table: Table) -> dict[str, Any]:
    return {
        "match_id": table.match_id,
        "player_ids": table.player_ids,
        "quits": table.quits,
        "places": table.places,
    }


def _read_table(stored: dict[str, Any]) -> Table:
    quits = {player_id: Quit(quit_kind) for player_id, quit_kind in stored["quits"].items()}
    return Table(stored["match_id"], stored["player_ids"], quits, stored["places"])
