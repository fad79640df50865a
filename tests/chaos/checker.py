"""Invariant checks. Each `check_*` function yields one description for each violation."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from goldtower_encoding.views import write_view
from goldtower_engine import BadRecord, Record
from goldtower_engine.events import Drew, TurnStarted
from goldtower_engine.records.outcomes import parse_line
from goldtower_engine.records.verification import verify_record
from goldtower_game.ratings.rules import INITIAL_RATING, Skill
from goldtower_sdk.events import write_event
from tests.chaos.history import TabObservation
from tests.chaos.tournament_checks import check_results_counted_once, check_rounds_paired_once


@dataclass
class ArchivedMatch:
    """An archived match, with the observations of every client that streamed it."""

    id: str
    record: Record
    seats: list
    observations: list

    @property
    def complete_observations(self) -> list:
        """Those of the clients that did not give up on the match."""
        return [each for each in self.observations if not each.failure]

    def find_seat(self, player_id):
        ids = [seat.player_id for seat in self.seats]
        return ids.index(player_id) if player_id and player_id in ids else None

    @cached_property
    def history(self):
        """The (game, events) pair after each step. Step n is at index n - 1."""
        history = []
        with suppress(BadRecord):  # `check_record_replay` reports it.
            history.extend((game.copy(), events) for game, events in self.record.replay())
        start = history[0][0]
        hands = [start.view(seat).hand for seat in range(len(self.seats))]
        dealt = [Drew(seat, len(hand), 0, hand) for seat, hand in enumerate(hands)]
        return [(start, [*dealt, TurnStarted(0)]), *history[1:]]


def check_no_abandoned_matches(chaos_history):
    """Name the error on which a client gave up. The other checks omit its consequences."""
    for each in chaos_history.observations:
        if each.failure:
            viewer = each.player_id or "a spectator"
            yield f"{each.match_id}: {viewer} gave up after {len(each.steps)} steps: {each.failure}"


def check_no_lost_moves(table):
    stored = {
        seq: (before.to_act, str(parse_line(line)[0]))
        for seq, ((before, _), line) in enumerate(
            zip(table.history, table.record.moves, strict=False), start=2
        )
    }
    for observation in table.observations:
        seat = table.find_seat(observation.player_id)
        for seq, text in observation.moves:
            if stored.get(seq) != (seat, text):
                yield f"p{seat}'s {text!r} was accepted as step {seq}, which is {stored.get(seq)}"
        if seat is not None and not observation.failure:
            made = [
                seq
                for seq, (actor, text) in stored.items()
                if actor == seat
                and not text.startswith("resign")
                and seat not in table.history[seq - 2][0].resigned
            ]
            if made != sorted(seq for seq, _ in observation.moves):
                yield f"p{seat} had {len(observation.moves)} moves acknowledged, {len(made)} stored"
            if observation.resigned != table.seats[seat].resigned:
                yield f"p{seat} resigned: {observation.resigned}, but the archive says otherwise"


def check_step_order(table):
    for observation in table.observations:
        seen = [step.seq for step in observation.steps]
        step_count = len(seen) if observation.failure else len(table.record.moves) + 1
        if observation.resets or seen != list(range(1, step_count + 1)):
            yield f"a watcher had {len(seen)} steps and {observation.resets} resets: {seen[:400]}"


def check_record_replay(table):
    try:
        for published in {observation.seed_hash for observation in table.observations} or {None}:
            verify_record(table.record, published)
    except BadRecord as error:
        yield f"its record does not replay: {error}"
        return
    result = table.history[-1][0].result
    archived = [(seat.place, seat.score) for seat in table.seats]
    if archived != list(zip(result.places, result.scores, strict=True)):
        yield f"it is archived as {archived}, and replays to {result}"


def check_hidden_information(table):
    """Check that each viewer received exactly its own projection of the replayed record."""
    for observation in table.observations:
        seat = table.find_seat(observation.player_id)
        for step in observation.steps:
            _, events = table.history[min(step.seq, len(table.history)) - 1]
            if step.events != observation.digest(
                [write_event(each.redact_for(seat)) for each in events]
            ):
                yield f"seat {seat} was sent other events than its own at step {step.seq}"
        for seq, seen, with_seed in observation.views:
            game, _ = table.history[min(seq, len(table.history)) - 1]
            allowed = write_view(game.view(seat), observation.has_previews)
            if seat in game.resigned:
                allowed.ClearField("legal_moves")
            if seen != observation.digest([allowed]) or with_seed != bool(game.result):
                yield f"seat {seat} was sent another view than its own at step {seq}"


def check_no_player_timeouts(table):
    """Check that no player timed out. Clients move promptly, so a timeout is a service fault."""
    for observation in table.complete_observations:
        seat = table.find_seat(observation.player_id)
        for step in observation.steps:
            if seat is not None and step.late_seat == seat:
                before, _ = table.history[min(step.seq - 1, len(table.history)) - 1]
                if seat not in before.resigned:
                    yield f"p{seat} ran out of time at step {step.seq}"


def check_no_bot_timeouts(table):
    """Check that no bot timed out. No fault stops both workers for long: it means a lost task."""
    late = {
        (step.seq, step.late_seat)
        for observation in table.observations
        for step in observation.steps
    }
    for seq, seat in sorted(each for each in late if each[1] is not None):
        before, _ = table.history[min(seq - 1, len(table.history)) - 1]
        if seat in before.resigned or not table.seats[seat].player_id:
            yield f"the bot at p{seat} ran out of time at step {seq}"


def check_one_match_per_ticket(table):
    """Check that every seated player observed the match. Otherwise a ticket was used twice."""
    seated = sorted(seat.player_id for seat in table.seats if seat.player_id)
    observed = sorted(
        observation.player_id for observation in table.observations if observation.player_id
    )
    if seated != observed:
        yield f"it seats {seated}, but was given to {observed}"


def check_turn_notices(table):
    """Check that each correspondence turn has exactly one notice and at least one push."""
    turn_seats = [seat for seat, _ in groupby(game.to_act for game, _ in table.history)]
    for observation in (each for each in table.complete_observations if each.notices is not None):
        seat = table.find_seat(observation.player_id)
        turns, notices = turn_seats.count(seat), len(observation.notices)
        if notices != turns or (observation.pushes is not None and observation.pushes < turns):
            yield f"p{seat} had {turns} turns, {notices} notices and {observation.pushes} pushes"


def check_no_double_seating(chaos_history, tables):
    for player_id, match_id, seq in chaos_history.overlaps:
        if table := tables.get(match_id):
            game, _ = table.history[min(seq, len(table.history)) - 1]
            if not game.result and table.find_seat(player_id) not in game.resigned:
                yield f"{player_id} got another match while playing {match_id}"


def check_matches_archived(chaos_history, tables):
    yield from (f"{match_id} is not" for match_id in chaos_history.match_ids - tables.keys())


def check_ratings_applied_once(archive):
    changes = defaultdict(list)
    for seat in archive.seats:
        is_rated = seat.mode in ("ranked", "ladder") or seat.rated
        if is_rated and (seat.rating_change or not seat.rating_limit):  # In duels.
            changes[seat.player_id].append(seat.rating_change)
    for account in archive.accounts:
        deltas, rating = changes[account.id], Skill(account.mu, account.sigma).rating
        if (account.rated_matches, rating) != (len(deltas), INITIAL_RATING + sum(deltas)):
            yield f"{account.id} is {rating} after {account.rated_matches} matches, not {deltas}"


MATCH_CHECKS = (
    check_no_lost_moves,
    check_step_order,
    check_record_replay,
    check_hidden_information,
    check_no_player_timeouts,
    check_no_bot_timeouts,
    check_one_match_per_ticket,
    check_turn_notices,
)


def find_violations(chaos_history, archive, leaks):
    """Run every check. Return (check name, description) pairs."""
    tables = {id_: ArchivedMatch(id_, record, [], []) for id_, record in archive.records.items()}
    for seat in archive.seats:
        tables[seat.match_id].seats.append(seat)
    for observation in chaos_history.observations:
        if observation.match_id in tables:
            tables[observation.match_id].observations.append(observation)

    found = {
        "check_no_abandoned_matches": [*check_no_abandoned_matches(chaos_history)],
        "check_no_client_errors": chaos_history.unexpected_errors,
        "check_no_leaks": leaks,
        "check_ratings_applied_once": [*check_ratings_applied_once(archive)],
        "check_matches_archived": [*check_matches_archived(chaos_history, tables)],
        "check_no_double_seating": [*check_no_double_seating(chaos_history, tables)],
        "check_rounds_paired_once": [*check_rounds_paired_once(chaos_history, archive)],
        "check_results_counted_once": [*check_results_counted_once(chaos_history, archive)],
    }
    violations = [(name, detail) for name, details in found.items() for detail in details]
    for table in tables.values():
        for guarantee in MATCH_CHECKS:
            violations += [
                (guarantee.__name__, f"{table.id}: {detail}") for detail in guarantee(table)
            ]
        del table.history  # A long run's replays would not all fit in memory.
    return violations


def compute_statistics(chaos_history, archive):
    """Return counts of the moves, steps and notices that the checks covered."""
    modes = Counter(seat.mode for seat in archive.seats if seat.seat == 0)
    return {
        "acknowledged_moves": sum(
            len(observation.moves) for observation in chaos_history.observations
        ),
        "moves_from_tabs": sum(
            len(each.moves)
            for each in chaos_history.observations
            if isinstance(each, TabObservation)
        ),
        "turns_told": sum(
            len(observation.notices or ()) for observation in chaos_history.observations
        ),
        "turns_pushed": sum(observation.pushes or 0 for observation in chaos_history.observations),
        "tournaments": len(chaos_history.tournaments),
        "steps_seen": sum(len(observation.steps) for observation in chaos_history.observations),
        "modes": dict(sorted(modes.items())),
    }
