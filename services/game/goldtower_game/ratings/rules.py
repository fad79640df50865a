"""Pure functions that compute the rating changes of a rated match."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Final

from openskill.models import BradleyTerryFull

INITIAL_RATING: Final = 1500
PROVISIONAL_MATCHES: Final = 10

# The guards against farming: see docs/players/online-play.md.
DAY_MS: Final = 24 * 3600 * 1000
MIN_RATED_TURNS: Final = 3
MAX_RATED_MEETINGS: Final = 5
MAX_NEW_ACCOUNT_WINS: Final = 5
NEW_ACCOUNT_MATCH_COUNT: Final = 5

_MU: Final = 25.0
_SIGMA: Final = _MU / 3
_FIXED_SIGMA: Final = 1e-3
# Twice the usual noise, for a game of dice: a lead of one sigma then wins two duels in three.
_BETA: Final = _SIGMA
_POINTS_PER_MU: Final = 400 / math.log(10) / (math.sqrt(2) * _BETA)  # Elo's scale.
# PlackettLuce, the library's usual choice, misorders some tables with shared places.
_MODEL: Final = BradleyTerryFull(mu=_MU, sigma=_SIGMA, beta=_BETA, limit_sigma=True)


@dataclass(frozen=True)
class Skill:
    mu: float = _MU
    sigma: float = _SIGMA

    @property
    def rating(self) -> int:
        """The displayed rating, from mu alone: `mu - 3 sigma` can fall after an expected win."""
        return round(INITIAL_RATING + _POINTS_PER_MU * (self.mu - _MU))

    @staticmethod
    def from_fixed_rating(rating: int) -> Skill:
        """Return a built-in bot's skill, whose sigma is near zero."""
        return Skill(_MU + (rating - INITIAL_RATING) / _POINTS_PER_MU, _FIXED_SIGMA)


class RatingLimit(StrEnum):
    """Why a rival does not count for a seat."""

    EARLY_RESIGNATION = auto()
    SAME_RIVAL = auto()
    NEW_ACCOUNTS = auto()
    OTHER_LEADERBOARD = auto()


@dataclass(frozen=True)
class Entrant:
    """One seat of a ranked match, with its player's counts from the preceding day."""

    id: str
    skill: Skill
    place: int
    quit_early: bool = False
    is_new: bool = False
    meetings: Counter[str] = field(default_factory=Counter)  # By rival.
    new_wins: int = 0  # Wins over brand-new accounts, less losses to them.
    is_bot: bool = False
    is_built_in: bool = False


@dataclass(frozen=True)
class Outcome:
    skill: Skill
    counted: bool  # Whether any rival counted.
    limit: RatingLimit | None
    new_wins: int


def rate_table(table: Sequence[Entrant]) -> list[Outcome]:
    """Rates each seat against those of its rivals that count."""
    return [
        _rate_entrant(entrant, [each for each in table if each is not entrant]) for entrant in table
    ]


def _rate_entrant(entrant: Entrant, rivals: list[Entrant]) -> Outcome:
    if entrant.is_built_in:
        return Outcome(entrant.skill, False, None, 0)
    limits = [_find_limit(entrant, rival) for rival in rivals]
    counted = [rival for rival, limit in zip(rivals, limits, strict=True) if limit is None]
    skill = _update_skill(entrant, counted) if counted else entrant.skill
    new_places = [rival.place for rival in counted if rival.is_new]
    new_wins = sum(1 if entrant.place <= place else -1 for place in new_places)
    return Outcome(skill, bool(counted), next(filter(None, limits), None), new_wins)


def _find_limit(entrant: Entrant, rival: Entrant) -> RatingLimit | None:
    if rival.is_built_in:  # Nobody can arrange its results.
        return None
    if entrant.is_bot != rival.is_bot:
        return RatingLimit.OTHER_LEADERBOARD
    may_gain = entrant.place <= rival.place
    if rival.quit_early and may_gain:
        return RatingLimit.EARLY_RESIGNATION
    if entrant.meetings[rival.id] >= MAX_RATED_MEETINGS and not entrant.quit_early:
        return RatingLimit.SAME_RIVAL
    if rival.is_new and may_gain and entrant.new_wins >= MAX_NEW_ACCOUNT_WINS:
        return RatingLimit.NEW_ACCOUNTS
    return None


def _update_skill(entrant: Entrant, rivals: list[Entrant]) -> Skill:
    table = [entrant, *rivals]
    teams = [[_MODEL.rating(each.skill.mu, each.skill.sigma)] for each in table]
    (after,), *_ = _MODEL.rate(teams, ranks=[float(each.place) for each in table])
    return Skill(after.mu, after.sigma)
