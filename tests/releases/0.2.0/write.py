"""Writes the fixtures of release 0.2.0: its stores, a backup, and its replies to read-only calls.

Usage, in a checkout of commit 0327351 on Python 3.11:
    PYTHONPATH=. .venv/bin/python path/to/write.py OUTPUT_DIRECTORY
"""

import asyncio
import hashlib
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
import unicodedata
from contextlib import AsyncExitStack, aclosing, closing, suppress
from itertools import groupby
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from goldtower.v1 import manners_pb2, notices_pb2, players_pb2, rooms_pb2
from goldtower.v1 import matches_pb2 as pb
from goldtower.v1.reviews_pb2 import GetReviewRequest
from goldtower.v1.tournaments_pb2 import ExportTournamentRequest, GetTournamentRequest
from goldtower_backend.lineup import Lineup, Mode
from goldtower_backend.lobby import LobbyStore, Queue, TicketRequest
from goldtower_engine import HouseRules
from goldtower_game.accounts import tokens
from goldtower_game.accounts.names import tidy_name
from goldtower_game.contract.refusals import Refusal
from goldtower_game.sql.name_keys import looks_of, name_key
from goldtower_sdk import Client
from tests.support import days, tournaments
from tests.support.commands import run
from tests.support.deployment import SECRET, Deployment
from tests.support.notifying import receivers, start_notifier
from tests.support.players import PASSWORD, advance, play_to_turn, seat_together
from tests.support.postgres import migrated, running_postgres
from tests.support.waiting import first, until

CENTURY_SECONDS = 100 * 365 * 24 * 3600
# Their keys depend on case folding or normalization, or hold emoji newer than Unicode 14.
UNICODE_NAMES = (
    *("Straße", "ＷＩＤＥ", "ﾊﾝｶｸ", "ǅemal", "İstanbul", "ΟΔΟΣ", "한글", "ɤʃƛ", "ᲛᲗᲐ", "Việt"),
    *("Shaky \U0001fae8", "Tired \U0001fae9", "Orca \U0001facd", "👩‍👩‍👧 Family"),
)


class Scenario:
    """Fills a site. `ids` and `clients` are keyed by the labels that the tests use."""

    def __init__(self, site, stack):
        self.site, self.stack = site, stack
        self.clients, self.ids, self.facts, self.requests = {}, {}, {}, []

    async def add_guest(self, label):
        client = await self.stack.enter_async_context(Client(self.site.address))
        await client.sign_in_as_guest(label)
        self.clients[label] = client
        return client

    async def add_accounts(self, *labels):
        for label in labels:
            await (await self.add_guest(label)).register(label, PASSWORD)
        return [self.clients[label] for label in labels]

    def record_reply(self, client, request):
        self.requests.append((next(k for k, v in self.clients.items() if v is client), request))

    def record_match(self, label, match_id, clients):
        self.ids[label] = match_id
        for client in clients:
            self.record_reply(client, pb.GetViewRequest(match_id=match_id))
            self.record_reply(client, pb.ListMyMatchesRequest())

    def record_room(self, label, room, client):
        self.ids[label] = room.code
        self.record_reply(client, rooms_pb2.GetRoomRequest(code=room.code))

    async def play_and_record_last_move(self, label, match_id, seated, move_count):
        await advance(match_id, seated, move_count, choose=lambda legal: legal[-1])
        client = seated[(await seated[0].view(match_id)).decision.seat]
        view = await client.view(match_id)
        seq = await client.play(view, move := view.game.legal_moves[-1].text)
        self.facts[label] = [client.session.player.name, view.decision.id, move, seq]
        self.record_match(label, match_id, seated)

    async def add_archive(self):
        north, south = await self.add_accounts("north", "south")
        for label in ("review in SQL", "review in Redis"):
            match_id, seated = await seat_together(self.site, north, south, mode=Mode.RANKED)
            await play_to_turn(match_id, seated, 3)
            await south.resign(match_id)
            await north.summary(match_id)
            self.ids[label] = match_id
            self.record_reply(north, players_pb2.GetSummaryRequest(match_id=match_id))
            self.record_reply(north, pb.GetRecordRequest(match_id=match_id))
        await north.review(self.ids["review in SQL"])
        self.record_reply(north, GetReviewRequest(match_id=self.ids["review in SQL"]))
        await call(north, GetReviewRequest(match_id=match_id))
        worker = self.site.bots
        await until(lambda: worker.metric("goldtower_review_tasks_total", outcome="made") == 2)
        await south.report("cheating", match_id=match_id)
        for request in ("GetProfile", "ListHistory", "GetLeaderboard", "ListRecentOpponents"):
            self.record_reply(north, getattr(players_pb2, f"{request}Request")())

    async def add_account_states(self):
        await self.add_accounts(*UNICODE_NAMES, "banned", "renamed")
        blocker, blocked, deleted, revoked = await self.add_accounts(
            "blocker", "blocked", "deleted", "revoked"
        )
        await blocker.block(name="blocked")
        await blocker.block((await self.add_guest("pest")).session.player.id, name="pest")
        self.record_reply(blocker, manners_pb2.ListBlockedRequest())
        self.facts["recovery code"] = blocked.recovery_code
        for client, end_session in (
            (deleted, lambda twin: twin.delete_account(PASSWORD)),
            (revoked, Client.sign_out_everywhere),
        ):
            async with Client(self.site.address, session=client.session) as twin:
                await end_session(twin)
        for arguments in (("ban", "banned"), ("rename", "renamed", "new name")):
            done = run(self.site.folder, "admin", *arguments, **self.site.settings)
            assert done.returncode == 0, done.stderr

    async def add_mail_and_push(self):
        (mailed,) = await self.add_accounts("mailed")
        await mailed.set_mail_address("mailed@example.org", PASSWORD)
        link = await self.site.mail.link("mailed@example.org", "#/confirm/")
        await mailed.confirm_mail_address(link)
        browser = self.site.push.browser()
        await browser.subscribe(mailed)
        self.facts["push"] = {
            "endpoint": browser.endpoint,
            "key": hex(browser._key.private_numbers().private_value),
            "secret": browser._secret.hex(),
        }
        self.record_reply(mailed, notices_pb2.GetDeliveryRequest())

    async def add_matches(self):
        north, south, mailed = (self.clients[label] for label in ("north", "south", "mailed"))
        match_id, seated = await seat_together(self.site, north, south, mode=Mode.RANKED)
        await north.send_phrase(match_id, "good-game")
        await self.play_and_record_last_move("live match", match_id, seated, 20)
        self.record_reply(north, pb.WatchRequest(match_id=match_id, from_start=True))
        self.record_reply(south, manners_pb2.WatchPhrasesRequest(match_id=match_id))

        match_id = await days.waiting_for(mailed, north, reserve_days=2)
        await days.notice(mailed, days.YOUR_TURN, match_id)
        self.record_match("day match", match_id, [mailed, north])
        self.record_reply(mailed, notices_pb2.WatchInboxRequest())
        (unconfirmed,) = await self.add_accounts("unconfirmed")
        await unconfirmed.set_mail_address("unconfirmed@example.org", PASSWORD)

        guest = await self.add_guest("guest")
        match_id = await guest.start_bot_match(["easy"])
        await days.play_turn(guest, match_id)
        self.record_match("bot match", match_id, [guest])

        (program,) = await self.add_accounts("program")
        self.facts["bot token"] = await program.become_bot(PASSWORD)
        for label in ("program's first match", "program's second match"):
            match_id = await program.start_bot_match(["easy"])
            self.record_match(label, match_id, [program])

    async def add_rooms(self):
        host, friend, removed = await self.add_accounts("open host", "open friend", "removed")
        room = await host.create_room(4, HouseRules(goal_money=6000), turn_seconds=45, hints=True)
        for client in (friend, removed):
            await client.join_room(room.code)
        await host.remove_member(room.code, removed.session.player.id)
        await host.set_bots(room.code, ["hard"])
        self.record_room("open room", room, host)

        (host,) = await self.add_accounts("listed host")
        self.record_room("listed room", await host.create_room(2, listed=True, rated=True), host)

        names = "invited", "decliner", "withdrawn"
        host, invited, decliner, withdrawn = await self.add_accounts("inviting host", *names)
        room = await host.create_room(4, invite=names)
        await decliner.leave_room(room.code)
        await host.withdraw_invitation(room.code, withdrawn.session.player.id)
        self.record_room("inviting room", room, host)
        room = await host.create_room(2, turn_days=3, invite=["invited"])
        self.record_room("day room", room, invited)
        self.record_reply(invited, notices_pb2.WatchInboxRequest())

        for label in ("playing", "rematch"):
            host, friend = await self.add_accounts(f"{label} host", f"{label} friend")
            room = await host.create_room(2)
            await friend.join_room(room.code)
            self.ids[f"{label} room's match"] = match_id = await host.start_room(room.code)
            self.record_room(f"{label} room", room, host)
        await friend.resign(match_id)
        await host.summary(match_id)
        await host.rematch(room.code)
        self.record_reply(friend, notices_pb2.WatchInboxRequest())

        self.ids["closed room"] = code = (await removed.create_room(2)).code
        await removed.leave_room(code)

    async def add_tournaments(self):
        entrants = await self.add_accounts(*(f"entrant {index}" for index in range(4)))
        organiser = entrants[0]
        for label, options in (
            ("finished tournament", {"rounds": 1, "listed": True}),
            ("running tournament", {"rounds": 2}),
            ("open tournament", {"rounds": 1, "turn_days": 2, "bots_admitted": True}),
        ):
            self.ids[label] = id_ = (await organiser.create_tournament(label, 2, **options)).id
            for client in entrants:
                await client.join_tournament(id_)
            self.record_reply(organiser, GetTournamentRequest(tournament_id=id_))
        await self.clients["program"].join_tournament(id_)

        await organiser.start_tournament(id_ := self.ids["finished tournament"])
        await tournaments.settle_round(id_, entrants, 1)
        await until(lambda: self.site.is_archived(id_))
        self.record_reply(organiser, ExportTournamentRequest(tournament_id=id_))

        await organiser.start_tournament(id_ := self.ids["running tournament"])
        tournament = await tournaments.once(organiser, id_, lambda each: each.round == 1)
        finished_table, live_table = tournament.rounds[0].tables
        await tournaments.settle(tournament, finished_table, entrants)
        seated = tournaments.seated_at(tournament, live_table, entrants)
        self.record_match("tournament match", live_table.match_id, seated)
        await until(lambda: min(self.site.match_ttls(finished_table.match_id)) != -1)

    async def add_format_1_match(self):
        """The release writes format 1 for a minute after it has seen a replica of 0.1.0."""
        clients = await self.add_accounts("format 1 east", "format 1 west")
        for clock in self.site.redis.keys("*:clock"):
            self.site.redis.hdel(clock, "own_beat")
        await asyncio.sleep(1)
        match_id, seated = await seat_together(self.site, *clients)
        await self.play_and_record_last_move("format 1 match", match_id, seated, 5)
        assert json.loads(self.site.match_fields(match_id)[b"snapshot"])["format"] == 1

    async def add_unarchived_match(self, game):
        """Ends a match while the game service cannot reach SQL."""
        clients = await self.add_accounts("unarchived winner", "unarchived loser")
        match_id, seated = await seat_together(self.site, *clients, mode=Mode.RANKED)
        await play_to_turn(match_id, seated, 3)
        await game.child.stop()
        game.child.settings["GOLDTOWER_DATABASE_URL"] = "postgresql://127.0.0.1:1/unreachable"
        await game.restart()
        await clients[1].resign(match_id)
        await until(lambda: self.site.match_fields(match_id)[b"pending"] == b"archive")
        self.ids["unarchived match"] = match_id

    async def add_room_offer(self):
        host, member = self.clients["offer host"], self.clients["offer member"]
        self.ids["offer room"] = code = (await host.create_room(2)).code
        await member.join_room(code, ask_first=True)
        starting = asyncio.create_task(host.start_room(code))
        async with aclosing(member.watch_room(code)) as rooms:
            room = await first(rooms, lambda each: each.HasField("offer"))
        self.ids["room offer"] = room.offer.id
        starting.cancel()

    async def add_claims(self, identities):
        """With the game service stopped, so that nothing deals them."""
        lobby = LobbyStore(store := self.site.store())
        for label, queue, asks_first, options in (
            ("first claim", Queue(Mode.CASUAL, 2), False, {}),
            ("second claim", Queue(Mode.CASUAL, 2), False, {"listed": True}),
            ("queue offer", Queue(Mode.RANKED, 2), True, {}),
        ):
            players = tuple(identities[f"{label} {index}"].player for index in range(2))
            lineup = Lineup(queue.mode, players, **options)
            for player in players:
                await lobby.join(TicketRequest(player, queue, label, asks_first=asks_first))
            assert await lobby.claim(queue, (await lobby.waiting(queue))[0], lineup)
            self.ids[label] = lineup.match_id
        await store.close()
        assert len(self.site.redis.keys("*:claims*")) == 2


def find_method(client, name):
    stubs = (each for each in vars(client._link).values() if type(each).__name__.endswith("Stub"))
    return next(getattr(stub, name) for stub in stubs if hasattr(stub, name))


async def call(client, request):
    """Return the replies: a stream's first, or a match's steps up to the first view."""
    name = type(request).__name__.removesuffix("Request")
    if not name.startswith("Watch"):
        return [await client._link.call(find_method(client, name), request)]
    async with aclosing(client._link.stream(find_method(client, name), request)) as stream:
        replies = [await anext(stream)]
        while name == "Watch" and not replies[-1].HasField("view"):
            replies.append(await anext(stream))
        return replies


def dump_key(redis, key):
    """Yield the commands that create the key again, on any server."""
    match redis.type(key):
        case b"string":
            yield ["SET", key, redis.get(key)]
        case b"hash":
            yield ["HSET", key, *flatten(redis.hgetall(key).items())]
        case b"set":
            yield ["SADD", key, *sorted(redis.smembers(key))]
        case b"list":
            yield ["RPUSH", key, *redis.lrange(key, 0, -1)]
        case b"zset":
            scored = redis.zrange(key, 0, -1, withscores=True)
            yield ["ZADD", key, *flatten((int(score), member) for member, score in scored)]
        case b"stream":
            yield from (["XADD", key, n, *flatten(entry.items())] for n, entry in redis.xrange(key))
    if (expiry := redis.pexpiretime(key)) > 0:
        yield ["PEXPIREAT", key, expiry]


def dump_database(site):
    if site.database_url.startswith("sqlite"):
        with closing(sqlite3.connect(site.folder / "goldtower.db")) as database:
            return [*database.iterdump()]
    command = ["pg_dump", "--no-owner", "--no-acl", "--inserts", site.database_url]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [line for line in lines if line and not line.startswith(("--", "\\"))]


def flatten(lists):
    return [item for each in lists for item in each]


def write_json_lines(path, values):
    lines = (json.dumps(each, default=lambda raw: raw.decode("latin-1")) for each in values)
    path.write_text("".join(f"{line}\n" for line in lines))


async def write_site(site, output_directory):
    output_directory.mkdir(exist_ok=True)
    site.namespace = "released"
    async with AsyncExitStack() as stack:
        await site.start_redis()
        stack.push_async_callback(site.close)
        stack.enter_context(receivers(site, day_seconds=86400))
        game = await site.game(**site.notice_settings, room_lease_seconds=3600)
        site.address, notifier = game.address, await start_notifier(site)
        site.bots = await site.worker(site.address, review_workers=1)

        scenario = Scenario(site, stack)
        await scenario.add_archive()
        await scenario.add_account_states()
        await scenario.add_mail_and_push()
        await asyncio.gather(notifier.child.stop(), site.bots.child.stop())
        claimants = [f"{kind} {n}" for kind in ("first claim", "second claim") for n in range(2)]
        await scenario.add_accounts(*claimants, "queue offer 0", "queue offer 1")
        await scenario.add_accounts("offer host", "offer member")
        await scenario.add_rooms()
        await scenario.add_matches()
        await scenario.add_tournaments()
        await scenario.add_format_1_match()
        calls = [
            {
                "player": label,
                "type": request.DESCRIPTOR.full_name,
                "request": MessageToDict(request),
                "replies": [*map(MessageToDict, await call(scenario.clients[label], request))],
            }
            for label, request in scenario.requests
        ]
        await scenario.add_unarchived_match(game)
        await scenario.add_room_offer()
        await game.child.stop()

        tokens.REFRESH_SECONDS = CENTURY_SECONDS
        signer = tokens.Tokens([SECRET], CENTURY_SECONDS)
        identities = {
            label: signer.bearer(client.session.access_token)
            for label, client in scenario.clients.items()
        }
        await scenario.add_claims(identities)
        manifest = {"written_at_ms": int(time.time() * 1000), "ids": scenario.ids}
        commands = flatten(dump_key(site.redis, key) for key in sorted(site.redis.keys()))
        (backup := output_directory / "backup.zip").unlink(missing_ok=True)
        done = run(site.folder, "backup", backup, **site.settings)
        assert done.returncode == 0, done.stderr

    manifest |= scenario.facts | {"unicode names": UNICODE_NAMES}
    manifest["refresh_tokens"] = {k: signer.session(v).refresh_token for k, v in identities.items()}
    (output_directory / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")
    (output_directory / "database.sql").write_text("\n".join(dump_database(site)) + "\n")
    write_json_lines(output_directory / "redis.jsonl", commands)
    write_json_lines(output_directory / "calls.jsonl", calls)


def write_name_keys(path):
    """Write the code points that a name could hold, and a digest of their stored keys."""
    allowed = []
    for code_point in range(sys.maxunicode + 1):
        with suppress(Refusal):
            allowed += [code_point] if tidy_name(f"a{chr(code_point)}") else []
    runs = [[*run] for _, run in groupby(enumerate(allowed), lambda pair: pair[1] - pair[0])]
    keys = [[name_key(name), *looks_of(name)] for name in (f"a{chr(each)}" for each in allowed)]
    fixture = {
        "unicode_version": unicodedata.unidata_version,
        "sha256": hashlib.sha256(json.dumps(keys).encode()).hexdigest(),
        "ranges": [[run[0][1], run[-1][1] + 1] for run in runs],
    }
    write_json_lines(path, [fixture])


if __name__ == "__main__":
    output = Path(sys.argv[1]).resolve()
    write_name_keys(output / "name_keys.json")
    with running_postgres() as postgres:
        for kind, url in {"sqlite": None, "postgresql": migrated(postgres.new_url())}.items():
            with tempfile.TemporaryDirectory() as directory:
                asyncio.run(write_site(Deployment(Path(directory), url), output / kind))
