from dataclasses import replace
from random import Random

import pytest

from goldtower_backend.lineup import Clock, DayClock, Lineup, Mode, Player
from goldtower_engine import parse_move
from goldtower_game.matches.clocks import Clocks
from goldtower_game.matches.match import REPLACEMENT_BOT_LEVEL, Cause, Match
from goldtower_game.matches.snapshots import read_snapshot, write_snapshot
from goldtower_game.matches.steps import apply_step, write_step
from goldtower_game.rpc.statuses import encode_error
from tests.support.positions import GameFixture, build_player, choose_random_move

CLOCKS = Clocks(
    Clock(60, reserve=0), away_turn=3, away_limit=120, idle_limit=3600, bot_turn=20, day=1000
)


def deal_match(seed=b"seed", names="AB", mode=Mode.CASUAL, reserve=0):
    lineup = Lineup(mode, tuple(Player(name, name) for name in names), clock=Clock(60, reserve))
    return Match.deal(lineup, seed, CLOCKS, now=0)[0]


def test_seating_is_randomized_by_seed():
    assert {deal_match(bytes([seed])).seats[0].name for seed in range(10)} == {"A", "B"}


def test_two_misses_shorten_the_clock_and_a_move_restores_it():
    match = deal_match()
    match.game = GameFixture(build_player(cell=2, direction=None, effects="one-step")).game
    match.time_out(now=60)
    assert match.deadline == 120
    match.time_out(now=120)
    assert (match.seats[0].away_since, match.deadline) == (120, 123)
    match.play(parse_move("pass"), now=122)
    assert (match.seats[0].away_since, match.deadline) == (None, 182)


def test_seat_resigns_after_the_away_limit():
    match = deal_match()
    match.seats[0].misses, match.seats[0].away_since = 2, 1000
    assert match.time_out(now=1119).cause is Cause.TIME_OUT
    assert match.time_out(now=1120).cause is Cause.ABSENCE
    assert match.game.result.places == (2, 1)


def test_reserve_runs_only_after_the_decision_time():
    match = deal_match(reserve=100)
    assert match.deadline == 160
    match.play(parse_move("roll"), now=59)
    assert (match.seats[0].reserve, match.deadline) == (100, 219)
    assert [match.get_reserve(seat, now=149) for seat in (0, 1)] == [70, 100]
    match.play(parse_move("go cw"), now=149)
    assert (match.seats[0].reserve, match.deadline) == (70, 279)
    match.time_out(now=279)
    assert match.seats[0].reserve == 0


def test_ranked_first_decision_uses_no_reserve():
    match = deal_match(mode=Mode.RANKED, reserve=100)
    assert (match.deadline, match.dodger) == (60, match.seats[0].player)
    match.play(parse_move("roll"), now=59)
    assert (match.deadline, match.dodger) == (219, None)


def test_last_human_seat_has_no_clock_unless_ranked():
    for mode, deadline in [(Mode.CASUAL, 3610), (Mode.RANKED, 60)]:
        match = deal_match(names="ABC", mode=mode)
        match.seats[2].bot = REPLACEMENT_BOT_LEVEL
        match.resign(1, now=10)
        assert match.deadline == deadline


def test_come_back_resets_misses_and_adds_no_time():
    match = deal_match()
    match.time_out(now=60)
    match.come_back(0, now=100)
    assert (match.seats[0].misses, match.deadline) == (0, 120)


def test_snapshot_round_trips():
    match = deal_match()
    match.time_out(now=60)
    snapshot = write_snapshot(match)
    copy = read_snapshot(snapshot, match.cursor, CLOCKS)
    assert (write_snapshot(copy), copy.seats) == (snapshot, match.seats)


def test_unexpected_error_text_is_not_sent_to_the_caller():
    refusal = encode_error(KeyError("F7"))
    assert refusal.reason == "SERVER_FAULT"
    assert b"F7" not in refusal.SerializeToString()


@pytest.mark.parametrize("seed", range(6))
def test_applying_stored_steps_reproduces_the_match(seed):
    rng = Random(seed)
    leader = deal_match(bytes([seed]), names="ABCD"[: 2 + seed % 3], reserve=100)
    other_settings = replace(CLOCKS, away_turn=9, bot_turn=1)
    follower, causes, now = (
        read_snapshot(write_snapshot(leader), leader.cursor, other_settings),
        set(),
        0,
    )
    while not leader.game.result:
        now, sample = now + rng.randrange(90), rng.random()
        seat = rng.choice([n for n in range(len(leader.seats)) if n not in leader.game.resigned])
        if sample < 0.004:
            change = leader.resign(seat, now)
        elif sample < 0.1:
            change = leader.come_back(seat, now)
        elif sample < 0.3:
            change = leader.time_out(now)
        else:
            change = leader.play(choose_random_move(leader.game, rng), now)
        leader.ended_at = now if leader.game.result else 0
        apply_step(follower, write_step(leader, change))
        assert (write_snapshot(follower), follower.cursor) == (
            write_snapshot(leader),
            leader.cursor,
        )
        causes.add(change.cause)
    assert causes >= {Cause.MOVE, Cause.TIME_OUT, Cause.COMEBACK}


def test_bot_task_retries_continue_until_the_deadline():
    lineup = Lineup(Mode.BOTS, (), (REPLACEMENT_BOT_LEVEL, REPLACEMENT_BOT_LEVEL))
    match, _ = Match.deal(lineup, b"seed", replace(CLOCKS, bot_turn=20_000), now=0)
    due = [0]
    while due[-1] < match.deadline:
        due.append(match.compute_due_time(due[-1]))
    assert due == [0, 3000, 6000, 9000, 13_500, 16_750, 19_750, 20_000]


def deal_day_match(names="AB"):
    players = tuple(Player(name, name, guest=False) for name in names)
    return Match.deal(
        Lineup(Mode.ROOM, players, clock=DayClock(100, 50, 1, 1)), b"seed", CLOCKS, 0
    )[0]


def test_day_clock_covers_a_whole_turn_then_uses_the_reserve():
    match, rng, now, turns = deal_day_match("ABC"), Random(1), 0, 0
    follower = match.copy()
    while not match.game.result:
        seat, deadline, turn_id = match.game.to_act, match.deadline, match.turn_id
        reserve, now = match.seats[seat].reserve, min(now + rng.randrange(60), deadline)
        apply_step(
            follower, write_step(match, match.play(choose_random_move(match.game, rng), now))
        )
        assert match.seats[seat].reserve == min(reserve, deadline - now)
        assert (follower.turn_id, follower.deadline) == (match.turn_id, match.deadline)
        if match.game.to_act == seat:
            assert (match.deadline, match.turn_id) == (deadline, turn_id)
        elif not match.game.result:
            turns += 1
            assert match.deadline == now + 100 + match.seats[match.game.to_act].reserve
            assert (match.turn_id, match.compute_due_time(now)) == (
                match.cursor,
                match.deadline - 25,
            )
    assert 10 < turns < match.seq / 1.5


def test_missed_day_turn_is_one_miss_and_a_move_resets_it():
    match = deal_day_match()
    while match.game.to_act == 0:
        assert match.time_out(now=150).cause is Cause.TIME_OUT
    assert (match.seq > 3, match.seats[0].misses, match.seats[0].reserve) == (True, 1, 0)
    while match.game.to_act == 1:
        match.play(match.game.choose_safe_move(Random(0)), now=160)
    assert match.deadline == 260
    assert match.copy().time_out(now=260).cause is Cause.ABSENCE
    match.play(match.game.choose_safe_move(Random(0)), now=200)
    assert match.time_out(now=260).cause is Cause.TIME_OUT


def test_rival_resignation_keeps_the_day_deadline():
    match = deal_day_match("ABC")
    match.resign(2, now=10)
    assert (match.deadline, match.is_alone(0)) == (150, False)
