from collections import Counter
from itertools import permutations, product

import pytest

from goldtower_game.ratings.rules import INITIAL_RATING, Entrant, RatingLimit, Skill, rate_table


def compute_skills(skills, places):
    table = [Entrant(str(n), *seat) for n, seat in enumerate(zip(skills, places, strict=True))]
    return [outcome.skill for outcome in rate_table(table)]


def compute_changes(*table):
    return [
        (each.skill.rating - INITIAL_RATING, each.limit, each.counted) for each in rate_table(table)
    ]


def build_entrant(place, **fields):
    return Entrant(f"p{place}", Skill(), place, **fields)


def enumerate_rankings(seats):
    scores = product(range(seats), repeat=seats)
    return {tuple(1 + sum(other > score for other in each) for score in each) for each in scores}


def test_enumerate_rankings_yields_91_patterns():
    assert sum(len(enumerate_rankings(seats)) for seats in (2, 3, 4)) == 91


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_rating_gain_among_equals_follows_place(seats):
    for places in enumerate_rankings(seats):
        after = [skill.rating for skill in compute_skills([Skill()] * seats, places)]
        for one, other in permutations(range(seats), 2):
            assert (places[one] < places[other]) == (after[one] > after[other])


@pytest.mark.parametrize("sigma", [0.5, 2, 4])
def test_expected_win_never_lowers_the_rating(sigma):
    strong, weak = Skill(60, sigma), Skill(0, sigma)
    winner, loser = compute_skills([strong, weak], [1, 2])
    assert winner.rating >= strong.rating
    assert loser.rating <= weak.rating


def test_first_duel_changes_rating_by_about_30():
    winner, loser = compute_skills([Skill(), Skill()], [1, 2])
    assert (Skill().rating, winner.rating, loser.rating) == (INITIAL_RATING, 1531, 1469)


def test_rivals_met_five_times_do_not_count():
    assert compute_changes(build_entrant(1, meetings=Counter(p2=4)), build_entrant(2))[0] == (
        31,
        None,
        True,
    )
    often = build_entrant(1, meetings=Counter(p2=5))
    assert compute_changes(often, build_entrant(2))[0] == (0, RatingLimit.SAME_RIVAL, False)
    assert compute_changes(often, build_entrant(2), build_entrant(3))[0] == (
        31,
        RatingLimit.SAME_RIVAL,
        True,
    )


def test_early_resignation_only_costs_the_quitter():
    early, quitter = (
        RatingLimit.EARLY_RESIGNATION,
        build_entrant(3, quit_early=True, meetings=Counter(p1=9)),
    )
    assert compute_changes(build_entrant(1), quitter) == [(0, early, False), (-31, None, True)]
    assert compute_changes(build_entrant(1), build_entrant(2), quitter) == [
        (31, early, True),
        (-31, early, True),
        (-61, None, True),
    ]
    assert [
        gain
        for gain, *_ in compute_changes(
            build_entrant(1), build_entrant(2, quit_early=True), quitter
        )
    ] == [
        0,
        -31,
        -61,
    ]


def test_wins_over_new_accounts_are_capped_at_five():
    assert compute_changes(build_entrant(1, new_wins=4), build_entrant(2, is_new=True))[0] == (
        31,
        None,
        True,
    )
    assert compute_changes(build_entrant(1, new_wins=5), build_entrant(2, is_new=True))[0] == (
        0,
        RatingLimit.NEW_ACCOUNTS,
        False,
    )
    assert compute_changes(build_entrant(1, new_wins=5), build_entrant(2))[0] == (31, None, True)
    assert compute_changes(build_entrant(2, new_wins=5), build_entrant(1, is_new=True))[0] == (
        -31,
        None,
        True,
    )


def test_bot_account_rating_converges_against_a_built_in_bot():
    skill = Skill()
    for number in range(400):  # Three wins in four are worth 191 points.
        place = 2 if number % 4 == 1 else 1
        entrant = Entrant("own", skill, place, is_bot=True, meetings=Counter({"": number}))
        built_in = Entrant("", Skill.from_fixed_rating(1150), 3 - place, is_built_in=True)
        after, unmoved = rate_table([entrant, built_in])
        skill = after.skill
        assert unmoved.skill.rating == 1150
    assert skill.rating == pytest.approx(1150 + 191, abs=20)
