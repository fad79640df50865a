"""Reads the service's state directly from SQL, Redis and metrics."""

import json
from dataclasses import asdict, dataclass

import psycopg
from psycopg.rows import namedtuple_row

from goldtower_engine import Record

STREAM_METRICS = ("goldtower_open_streams", "goldtower_web_tabs")


@dataclass
class Archive:
    records: dict  # By match.
    seats: list
    accounts: list
    tournament_ids: set


def read_archive(deployment):
    with psycopg.connect(deployment.database_url, row_factory=namedtuple_row) as sql:
        matches = sql.execute("SELECT id, record FROM matches").fetchall()
        seats = sql.execute(
            "SELECT id AS match_id, mode, rated, seats.* FROM seats"
            " JOIN matches ON serial = match_serial ORDER BY serial, seat"
        ).fetchall()
        accounts = sql.execute("SELECT id, mu, sigma, rated_matches FROM players").fetchall()
        tournaments = {row.id for row in sql.execute("SELECT id FROM tournaments")}
    return Archive(
        {row.id: Record.parse(row.record) for row in matches}, seats, accounts, tournaments
    )


def list_leaks(deployment, services):
    """Return the leaks: keys that nothing will expire (including tasks), and open streams."""
    persistent_keys = {*deployment.list_keys_without_ttl()} - deployment.list_swept_keys()
    streams = sum(each.read_metric(name) for each in services for name in STREAM_METRICS)
    return [f"the key {key}" for key in sorted(persistent_keys)] + (
        [f"{streams:.0f} streams"] if streams else []
    )


def save_violations(directory, violations, chaos_history, archive):
    """Write one JSON file for each violation, with the records and history that it concerns."""
    for number, (guarantee, detail) in enumerate(violations, start=1):
        observations = [
            each
            for each in chaos_history.observations
            if each.match_id in detail or each.player_id in detail.split()
        ]
        match_ids = {each.match_id for each in observations} | {
            i for i in archive.records if i in detail
        }
        saved = {
            "guarantee": guarantee,
            "detail": detail,
            "history": [asdict(each) for each in observations],
            "records": {
                id_: json.loads(archive.records[id_].to_json())
                for id_ in match_ids & archive.records.keys()
            },
            "seats": [seat._asdict() for seat in archive.seats if seat.match_id in match_ids],
        }
        (directory / f"violation-{number}.json").write_text(json.dumps(saved, default=bytes.hex))
