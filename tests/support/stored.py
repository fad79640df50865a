"""Reads and modifies a deployment's Redis data, so that tests need not build keys."""

import base64
import json
import time
from contextlib import contextmanager

from goldtower_backend.matches import generate_cursor, parse_seq
from goldtower_backend.matches.keys import compute_shard
from goldtower_backend.matches.steps import read_entry
from goldtower_engine import Game
from goldtower_game.matches.snapshots import read_snapshot, write_snapshot
from goldtower_game.matches.steps import apply_step

# Keys with no TTL in an idle installation: shard clocks, the installation id, Celery's routing.
PERMANENT_KEY_PARTS = (b":clock", b":format", b":installation", b"_kombu.binding")
QUEUES = ("bots", "hard-bots", "hints", "reviews", "notices")

READ_SCRIPT = """
local match = redis.call('HMGET', KEYS[1], 'cursor', 'snapshot', 'snapshot_cursor')
local start = match[3] or match[1]
return {match[2], start, redis.call('XRANGE', KEYS[2], start:match('^%d+') + 1, '+')}
"""
REWRITE_SCRIPT = """
if redis.call('HGET', KEYS[1], 'cursor') ~= ARGV[1] then return 0 end
local entries = redis.call('XRANGE', KEYS[2], '-', '+')
entries[#entries][2][2] = ARGV[2]
redis.call('DEL', KEYS[2])
for _, entry in ipairs(entries) do redis.call('XADD', KEYS[2], entry[1], unpack(entry[2])) end
redis.call('HSET', KEYS[1], 'cursor', ARGV[2], 'snapshot', ARGV[3], 'snapshot_cursor', ARGV[2])
redis.call('SPUBLISH', KEYS[1], '')
return 1
"""


class StoredData:
    """A mixin of `Deployment` that accesses its `redis` and `broker` clients directly."""

    def read_snapshot(self, match_id):
        """Return the match's current snapshot as JSON values."""
        return json.loads(write_snapshot(self._load(match_id)))

    def set_match_state(self, match_id, game=None, **fields):
        """Replace the match's game with `game`, and other snapshot fields with `fields`.

        Its newest step gets another cursor, as after a rollback, so open streams are reset.
        """
        changes = fields | ({"game": game.snapshot()} if game else {})
        self.rewrite_snapshot(match_id, lambda snapshot: snapshot | changes)

    def shorten_deck(self, match_id):
        """Truncate the deck to six cards, so that the match ends within a few turns."""

        def truncate_deck(snapshot):
            del snapshot["game"]["position"]["deck"][6:]
            return snapshot | {"game": Game.from_snapshot(snapshot["game"]).snapshot()}

        self.rewrite_snapshot(match_id, truncate_deck)

    def expire_deadline(self, match_id, deadline=0):
        """Set the match's deadline, by default to the past, and schedule a sweep.

        A live match keeps its cursor, so streams continue, and a broadcast makes replicas reload.
        A correspondence match is swept after every step, so it gets a new cursor. Otherwise a
        sweeper that had read the old deadline could reschedule the match for that time.
        """
        is_live = not self._load(match_id).clock.in_days
        self.rewrite_snapshot(
            match_id, lambda each: each | {"deadline": deadline}, keep_cursor=is_live
        )
        every_node = {"target_nodes": "primaries"} if self.kind == "cluster" else {}
        self.redis.execute_command("PUBLISH", self._broadcast_channel, match_id, **every_node)
        self.mark_due(match_id)

    def set_time_left(self, match_id, milliseconds):
        """Set the deadline to `milliseconds` from now, and schedule a sweep."""
        self.expire_deadline(
            match_id, self._read_time_ms() - self.read_downtime_ms(match_id) + milliseconds
        )

    def corrupt_match(self, match_id):
        self.rewrite_snapshot(
            match_id, lambda snapshot: snapshot, write=lambda _: '{"format": 1, "id"'
        )

    def rewrite_snapshot(self, match_id, change, keep_cursor=False, write=json.dumps):
        """Replace the match's snapshot with `change(snapshot)`, by compare-and-set."""
        while True:
            match = self._load(match_id)
            cursor = match.cursor if keep_cursor else generate_cursor(parse_seq(match.cursor))
            match.decision_id = match.decision_id.replace(match.cursor, cursor)
            snapshot = write(change(json.loads(write_snapshot(match))))
            keys = self._build_match_keys(match_id)
            if self.redis.eval(REWRITE_SCRIPT, 2, *keys, match.cursor, cursor, snapshot):
                return

    def mark_due(self, match_id):
        self.redis.zadd(self._build_shard_key(match_id, "due"), {match_id: 0})

    def count_sweeps(self, match_id):
        """Return the number of sweep attempts since the match's last step."""
        return int(self.redis.hget(self._build_shard_key(match_id, "attempts"), match_id) or 0)

    def read_downtime_ms(self, match_id):
        """Return how long service time has been paused, or None before the first sweep."""
        lost = self.redis.hget(self._build_shard_key(match_id, "clock"), "lost")
        return lost and int(lost)

    def read_heartbeat_age_ms(self, match_id):
        """Return the time since the last sweeper heartbeat on the match's shard."""
        return self._read_time_ms() - int(
            self.redis.hget(self._build_shard_key(match_id, "clock"), "beat") or 0
        )

    def lengthen_outage(self, milliseconds):
        """Simulate an outage of `milliseconds` by moving every shard clock back."""
        for clock in self.redis.keys("*:clock"):
            beat, lost = map(int, self.redis.hmget(clock, "beat", "lost"))
            earlier = {
                "beat": beat - milliseconds,
                "current_beat": beat - milliseconds,
                "lost": lost - milliseconds,
            }
            self.redis.hset(clock, mapping=earlier)

    def write_heartbeat(self, fields):
        """Set `fields` on shard 0's clock, which processes check for an earlier release."""
        self.redis.hset(f"{self.namespace}:{{0}}:clock", mapping=fields)

    def read_match_fields(self, match_id):
        return self.redis.hgetall(self._build_match_keys(match_id)[0])

    def add_consumer(self, match_id, name):
        """Add the pending end-of-match consumer `name`, as a later version would."""
        key = self._build_match_keys(match_id)[0]
        self.redis.hset(key, "pending", self.redis.hget(key, "pending").decode() + f" {name}")

    def read_match_ttls(self, match_id):
        """Return the TTLs of the match's keys: -1 for no expiry, -2 for a missing key."""
        return {self.redis.ttl(key) for key in self._build_match_keys(match_id)}

    def list_match_ids(self):
        return {key.decode().rpartition(":")[2] for key in self.redis.keys("*:match:*")}

    def persist_match(self, match_id):
        assert self.redis.persist(self._build_match_keys(match_id)[0])

    def back_up_match(self, match_id):
        """Return a function that restores the match to its current state."""
        backup = {key: self.redis.dump(key) for key in self._build_match_keys(match_id)}

        def restore():
            with self.redis.pipeline(transaction=True) as pipeline:
                for key, dump in backup.items():
                    pipeline.restore(key, 0, dump, replace=True)
                pipeline.execute()

        return restore

    def find_node_port(self, match_id=None):
        """Return the port of the primary that stores the match, or by default the lobby."""
        key = self._build_match_keys(match_id)[0] if match_id else self._build_lobby_key()
        return self.redis.get_node_from_key(key).port

    def count_subscribers(self, match_id):
        """Return the number of replicas subscribed to the match's channel."""
        channel = self._build_match_keys(match_id)[0]
        node = (
            {"target_nodes": self.redis.get_node_from_key(channel)}
            if self.kind == "cluster"
            else {}
        )
        return self.redis.execute_command("PUBSUB SHARDNUMSUB", channel, **node)[0][1]

    def count_tickets(self, seats=2, mode="casual"):
        return self.redis.zcard(self._build_lobby_key("queues", mode, str(seats)))

    def add_ticket(self, ticket, seats=2):
        self.redis.zadd(self._build_lobby_key("queues", "casual", str(seats)), {ticket: 2**50})

    def is_reserved(self, player_id):
        stored = self.redis.hget(self._build_lobby_key("players", player_id), "contents")
        return bool(stored and json.loads(stored).get("matches"))

    def delete_reservation(self, player_id):
        assert self.redis.delete(self._build_lobby_key("players", player_id))

    def list_claims(self):
        return {id_.decode() for id_ in self.redis.hkeys(self._build_lobby_key("claims"))}

    def add_claim(self, match_id, lineup):
        self.redis.hset(self._build_lobby_key("claims"), match_id, lineup)

    def delete_match(self, match_id):
        self.redis.zrem(self._build_shard_key(match_id, "due"), match_id)
        assert self.redis.delete(*self._build_match_keys(match_id))

    @contextmanager
    def edit_tournament(self, tournament_id):
        """Yield the tournament's JSON values. On exit, store them and mark it as due."""
        key = self._build_lobby_key("tournament", tournament_id)
        yield (stored := json.loads(self.redis.hget(key, "contents")))
        self.redis.hset(
            key, mapping={"contents": json.dumps(stored), "version": generate_cursor(0)}
        )
        self.mark_tournament_due(tournament_id)

    def mark_tournament_due(self, tournament_id):
        self.redis.zadd(self._build_lobby_key("due-tournaments"), {tournament_id: 0})

    def is_archived(self, tournament_id):
        return self.redis.ttl(self._build_lobby_key("tournament", tournament_id)) != -1

    def expire_tournament(self, tournament_id):
        assert self.redis.delete(self._build_lobby_key("tournament", tournament_id))

    def read_room_due_seconds(self, code):
        """Return the time until the room's next sweep, or None if only its tombstone is left."""
        due = self.redis.zscore(self._build_lobby_key("due-rooms"), code)
        return due and due / 1000 - time.time()

    @contextmanager
    def edit_room(self, code):
        """Yield the room's JSON values, and store them on exit."""
        key = self._build_lobby_key("rooms", code)
        stored = json.loads(self.redis.hget(key, "contents"))
        yield stored
        self.redis.hset(key, mapping={"contents": json.dumps(stored), "version": "changed"})

    def expire_offer(self, offer_id):
        """Expire an offer that came from a queue."""
        key = self._build_lobby_key("offers", offer_id)
        expired = json.loads(self.redis.hget(key, "contents")) | {"ends": 1}
        self.redis.hset(key, mapping={"contents": json.dumps(expired), "version": "changed"})

    def count_inbox_and_lobby_reads(self):
        """Return the count of HGETALL and MGET calls: inbox, block and session reads."""
        calls = self.redis.info("commandstats")
        return sum(calls.get(f"cmdstat_{name}", {}).get("calls", 0) for name in ("hgetall", "mget"))

    def expire_lease(self, code, player_id):
        """End a member's presence lease, which marks them absent."""
        key, ended = self._build_lobby_key("rooms", code), int(time.time() * 1000) - 1000
        assert not self.redis.hset(key, f"lease:{player_id}", ended)

    def expire_room(self, code):
        assert self.redis.delete(self._build_lobby_key("rooms", code))

    def list_deliveries(self, channel):
        """Return the outbox's pending deliveries for `channel`."""
        members = self.redis.zrange(f"{self.namespace}:{{notices}}:due:{channel}", 0, -1)
        return {member.decode() for member in members}

    def age_deliveries(self, channel, seconds):
        """Backdate the deliveries of `channel` by `seconds`, which makes them due for a retry."""
        for kind in ("due", "tries"):
            key = f"{self.namespace}:{{notices}}:{kind}:{channel}"
            for member in self.redis.zrange(key, 0, -1):
                self.redis.zadd(key, {member: self._read_time_ms() - seconds * 1000}, xx=True)

    def block_turn_notices(self, player_id, match_id):
        """Record a much later step in the inbox, so that new turn notices are ignored."""
        key = f"{self.namespace}:{{notices}}:inbox:{player_id}"
        self.redis.hset(key, f"turn {match_id}", f"{self._read_time_ms()} 0 99999  ")

    @contextmanager
    def corrupt_inbox(self, player_id):
        self.redis.set(key := f"{self.namespace}:{{notices}}:inbox:{player_id}", "no hash")
        yield
        self.redis.delete(key)

    def delete_inbox(self, player_id):
        assert self.redis.delete(f"{self.namespace}:{{notices}}:inbox:{player_id}")

    def count_inbox_entries(self, player_id):
        return self.redis.hlen(f"{self.namespace}:{{notices}}:inbox:{player_id}")

    def delete_revocation(self, player_id):
        assert self.redis.delete(f"{self.namespace}:{{{player_id}}}:generation")

    def read_hint_ttls(self, decision_id):
        return [*map(self.redis.ttl, self.redis.scan_iter(f"{self.namespace}:{{{decision_id}}}:*"))]

    def is_being_reviewed(self, match_id):
        return self.redis.exists(f"{self.namespace}:{{{match_id}}}:review:progress")

    def delete_review(self, match_id):
        assert self.redis.delete(*self.redis.keys(f"{self.namespace}:{{{match_id}}}:review:*"))

    def list_swept_keys(self):
        """Return the keys that need no TTL: idle rooms that a sweep will close, and their seats."""
        schedules = [*map(self._build_lobby_key, ("due-rooms", "listed-rooms", "listed-day-rooms"))]
        codes = {each.decode() for each in self.redis.zrange(schedules[0], 0, -1)}
        keys = {k for k in schedules if {e.decode() for e in self.redis.zrange(k, 0, -1)} <= codes}
        for code in codes:
            stored = self.redis.hget(key := self._build_lobby_key("rooms", code), "contents")
            if stored and (room := json.loads(stored)).get("state") != "in_match":
                keys.add(key)
                idle_ids = [
                    id_ for id_ in room.get("participants", ()) if not self.is_reserved(id_)
                ]
                keys.update(self._build_lobby_key("players", id_) for id_ in idle_ids)
        return keys

    def list_keys_without_ttl(self):
        """Return the keys with no TTL, including task queues, except `PERMANENT_KEY_PARTS`."""
        keys = [
            k
            for k in self.redis.scan_iter(count=1000)
            if not any(p in k for p in PERMANENT_KEY_PARTS)
        ]
        with self.redis.pipeline(transaction=False) as pipeline:
            for key in keys:
                pipeline.ttl(key)
            ttls = pipeline.execute()
        return [key.decode() for key, ttl in zip(keys, ttls, strict=True) if ttl == -1]

    def list_tasks(self, queue="bots"):
        """Return a Celery queue's messages, newest first, with `arguments` decoded."""
        tasks = map(json.loads, self.broker.lrange(self._build_queue_key(queue), 0, -1))
        return [
            task | {"arguments": json.loads(base64.b64decode(task["body"]))[1]} for task in tasks
        ]

    def count_tasks(self, queue="bots"):
        return self.broker.llen(self._build_queue_key(queue))

    def add_tasks(self, tasks, queue="bots"):
        self.broker.lpush(self._build_queue_key(queue), *map(json.dumps, tasks))

    def delete_tasks(self, *queues):
        """Delete `queues`, by default all. Return how many of them had tasks."""
        return self.broker.delete(*map(self._build_queue_key, queues or QUEUES))

    def age_tasks(self, queue, seconds):
        """Backdate the `sent_at` header of every task in `queue` by `seconds`."""
        key = self._build_queue_key(queue)

        def rewrite(pipeline):
            tasks = [json.loads(task) for task in pipeline.lrange(key, 0, -1)]
            pipeline.multi()
            for index, task in enumerate(tasks):
                task["headers"]["sent_at"] -= seconds
                pipeline.lset(key, index, json.dumps(task))

        self.broker.transaction(rewrite, key)

    def _read_time_ms(self):
        seconds, microseconds = self.broker.time()
        return seconds * 1000 + microseconds // 1000

    def _load(self, match_id):
        snapshot, start, entries = self.redis.eval(
            READ_SCRIPT, 2, *self._build_match_keys(match_id)
        )
        match = read_snapshot(snapshot, start.decode(), clocks=None)
        for _, values in entries:
            apply_step(match, read_entry(values))
        return match

    @property
    def _broadcast_channel(self):
        return f"{self.namespace}:broadcast"

    def _build_shard_key(self, match_id, *parts):
        return ":".join([self.namespace, f"{{{compute_shard(match_id)}}}", *parts])

    def _build_match_keys(self, match_id):
        return [self._build_shard_key(match_id, kind, match_id) for kind in ("match", "steps")]

    def _build_lobby_key(self, *parts):
        return ":".join([self.namespace, "{lobby}", *parts])

    def _build_queue_key(self, queue):
        return f"{self.namespace}:{queue}"
