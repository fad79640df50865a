"""Fills a site. The counts are the large site's, and reach the limits in docs/clients/limits.md."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final, cast

import sqlalchemy as sa

from benchmarks.calls.site import Site, get_player
from goldtower_backend.access.blocks import MAX_BLOCKED_PLAYERS, BlockStore
from goldtower_backend.lineup import Clock, Mode, Player, SeatKind, generate_id
from goldtower_backend.lobby.state import MAX_DAY_SEATS
from goldtower_backend.lobby.tournaments import TournamentStore
from goldtower_backend.notices import InboxStore
from goldtower_engine import Ending, HouseRules
from goldtower_game.archive.reviews import MAX_REVIEW_MOVES
from goldtower_game.notices.notice import Notice, NoticeKind
from goldtower_game.notices.posting import TOURNAMENT_FINISHED, NoticePoster
from goldtower_game.notices.timing import NoticeTiming
from goldtower_game.ratings.rules import DAY_MS, MAX_RATED_MEETINGS
from goldtower_game.sql import players
from goldtower_game.sql.archive import SeatSummary, Summary, insert_match
from goldtower_game.sql.players import get_unix_ms
from goldtower_game.sql.schema import MATCHES, SEATS
from goldtower_game.tournaments.model import (
    MAX_ENTRANTS,
    MAX_ROUNDS,
    Entrant,
    Round,
    Table,
    Tournament,
    TournamentOptions,
)
from goldtower_game.tournaments.repository import TournamentRepository
from goldtower_game.tournaments.timing import TournamentTiming
from goldtower_sdk import Client

ACCOUNT_COUNT: Final = 1100
HISTORY_LENGTH: Final = 20_000  # For each of two players.
LIVE_MATCH_COUNT: Final = 1000
OPEN_ROOM_COUNT: Final = 500
CURRENT_TOURNAMENT_COUNT: Final = 500
FINISHED_TOURNAMENT_COUNT: Final = 1000
NOTICE_COUNT: Final = 230  # With those of the matches over days, the inbox is nearly full.
PAGE_SIZE: Final = 100
MOVES_SINCE_SNAPSHOT: Final = 15  # The most that a replica replays when it loads a match.


@dataclass(frozen=True)
class Seed:
    """The ids and clients that scenarios need from a seeded site."""

    accounts: list[Player]
    veteran: Client  # All its matches are rated, and from the last day. Its lists are full.
    private_player: Player  # Only its oldest matches are public.
    finished_match_id: str  # The veteran's, played to its end. It is in Redis and in SQL.
    long_record: str
    current_tournament_id: str
    finished_tournament_id: str


async def seed_site(site: Site) -> Seed:
    accounts = site.database.transact(True, lambda sql: _add_accounts(sql, site))
    veteran = await site.connect_account()
    private_player = get_player(await site.connect_account())
    for player, mode in (get_player(veteran), Mode.RANKED), (private_player, Mode.ROOM):
        _add_history(site, player, accounts, mode)
    await _fill_lists(site, veteran, accounts)

    match_id, seated = await start_duel(site, veteran)
    await play_moves(site, match_id, seated, MAX_REVIEW_MOVES)
    record = json.loads(await veteran.record(match_id))
    record["moves"] = (record["moves"] * MAX_REVIEW_MOVES)[: site.scale_count(MAX_REVIEW_MOVES)]

    for index in reversed(range(site.scale_count(LIVE_MATCH_COUNT))):
        duel = await start_duel(site)
        await play_moves(site, *duel, MOVES_SINCE_SNAPSHOT if index < PAGE_SIZE else 0)
    for _ in range(site.scale_count(OPEN_ROOM_COUNT)):
        await (await site.connect_guest()).create_room(listed=True)
    for _ in range(site.scale_count(CURRENT_TOURNAMENT_COUNT)):
        current_id = await add_tournament(site, MAX_ROUNDS - 1)
    for _ in range(site.scale_count(FINISHED_TOURNAMENT_COUNT)):
        finished_id = await add_tournament(site, MAX_ROUNDS)
    return Seed(
        accounts, veteran, private_player, match_id, json.dumps(record), current_id, finished_id
    )


async def start_duel(site: Site, host: Client | None = None) -> tuple[str, list[Client]]:
    """Start a public duel that allows hints, and return its id and its clients in seat order."""
    host, guest = host or await site.connect_guest(), await site.connect_guest()
    room = await host.create_room(2, listed=True, hints=True)
    match_id = (await guest.join_room(room.code)).match_id
    return match_id, [guest, host] if (await host.view(match_id)).game.seat else [host, guest]


async def play_moves(site: Site, match_id: str, seated: Sequence[Client], count: int) -> None:
    for _ in range(count):
        view = await seated[0].view(match_id)
        if view.game.HasField("result"):
            return
        client = seated[view.decision.seat]
        view = await client.view(match_id)
        await client.play(view, site.rng.choice(view.game.legal_moves))


def build_duel_summary(winner_first: Sequence[Player], mode: Mode) -> Summary:
    seats = tuple(
        SeatSummary(seat, player.id, player.name, seat + 1, 0, False, SeatKind.ACCOUNT)
        for seat, player in enumerate(winner_first)
    )
    return Summary(generate_id(), mode, Ending.GOAL, get_unix_ms(), seats)


async def add_tournament(
    site: Site, round_count: int, organiser: Player | None = None, entrant: Player | None = None
) -> str:
    """Store a listed tournament of duels with one free seat, after `round_count` of 12 rounds."""
    entrant_count = site.scale_count(MAX_ENTRANTS) - 1
    entrants = [Player(generate_id(), f"Entrant {index}") for index in range(entrant_count)]
    entrants[0] = entrant or entrants[0]
    now, ids = get_unix_ms(), [each.id for each in entrants]
    tournament = Tournament(
        generate_id(),
        organiser or Player(generate_id(), "Organiser", guest=False),
        TournamentOptions(
            "Cup", 2, MAX_ROUNDS, Clock(3_600_000, 0), HouseRules(), False, True, False
        ),
        starts_at=now if round_count else 0,
        lapses_at=now + DAY_MS,
        entrants={each.id: Entrant(each) for each in entrants},
        break_ends=now + DAY_MS if round_count else 0,
        finished=round_count == MAX_ROUNDS,
        now=now,
    )
    for _ in range(round_count):
        site.rng.shuffle(ids)
        pairs = zip(ids[::2], ids[1::2], strict=False)
        tables = [Table(generate_id(), [*pair], places=[1, 2]) for pair in pairs]
        tournament.rounds.append(Round(tables, byes=ids[2 * len(tables) :], busy=[]))
    no_reservations = cast(Any, None)  # No table is being played.
    repository = TournamentRepository(
        TournamentStore(site.store),
        site.database,
        no_reservations,
        TournamentTiming.from_settings(site.settings),
    )
    await (repository.archive if tournament.finished else repository.add)(tournament)
    return tournament.id


def _add_accounts(connection: sa.Connection, site: Site) -> list[Player]:
    stored = [
        players.register(
            connection, generate_id(), f"Account {generate_id()[:12]}", "", generate_id()
        )
        for _ in range(site.scale_count(ACCOUNT_COUNT))
    ]
    return [each.player for each in stored if each]


def _add_history(site: Site, player: Player, rivals: Sequence[Player], mode: Mode) -> None:
    """Archive a rated match against each rival, then many of `mode` against the first."""

    def add_matches(connection: sa.Connection) -> None:
        for rival in rivals:
            insert_match(connection, build_duel_summary([player, rival], Mode.RANKED), "{}")
        for _ in range(MAX_RATED_MEETINGS):  # Any further match between the two is like the last.
            insert_match(connection, build_duel_summary([player, rivals[0]], mode), "{}")
        # Copying the last match's rows is much quicker than archiving each.
        last = connection.execute(MATCHES.select().order_by(MATCHES.c.serial.desc()).limit(1)).one()
        seats = connection.execute(SEATS.select().filter_by(match_serial=last.serial)).all()
        serials = range(last.serial + 1, last.serial + site.scale_count(HISTORY_LENGTH))
        connection.execute(
            MATCHES.insert(),
            [last._asdict() | {"serial": each, "id": generate_id()} for each in serials],
        )
        connection.execute(
            SEATS.insert(),
            [seat._asdict() | {"match_serial": each} for each in serials for seat in seats],
        )

    site.database.transact(True, add_matches)


async def _fill_lists(site: Site, client: Client, accounts: Sequence[Player]) -> None:
    player = get_player(client)
    for account in accounts[-site.scale_count(MAX_BLOCKED_PLAYERS) + 1 :]:
        await BlockStore(site.store).add(player, account.id, account.name)
    for _ in range(site.scale_count(MAX_DAY_SEATS)):
        rival = await site.connect_account()
        room = await client.create_room(2, turn_days=14)
        match_id = (await rival.join_room(room.code)).match_id
        seated = [rival, client] if (await client.view(match_id)).game.seat else [client, rival]
        await play_moves(site, match_id, seated, MOVES_SINCE_SNAPSHOT)
    poster = NoticePoster(InboxStore(site.store), NoticeTiming.from_settings(site.settings))
    for _ in range(site.scale_count(NOTICE_COUNT)):
        notice = Notice(
            NoticeKind.TOURNAMENT_ENDED, "", "", (), False, place=1, tournament=generate_id()
        )
        await poster.post_about_tournament(player, notice, TOURNAMENT_FINISHED)
