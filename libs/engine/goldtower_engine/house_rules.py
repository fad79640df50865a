"""Per-game configuration: the rules version and the house rules."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final

from goldtower_engine.board import LANDMARKS, STANDARD_BOARD, Terrain
from goldtower_engine.errors import BadRules
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.versions import NEWEST_VERSION, VERSIONS

TABLE_SIZES: Final = range(2, 5)
BOARD_SIZES: Final = range(8, 65)
MAX_MONEY: Final = 1_000_000_000  # Keeps every sum within the proto's 32-bit fields.


class LockRule(StrEnum):
    """What a locked land requires: the kind of its first meld, or only the number of cards."""

    KIND = "kind"
    COUNT = "count"


@dataclass(frozen=True)
class HouseRules:
    start_money: int | None = None
    goal_money: int = 5000
    board: tuple[Terrain, ...] = STANDARD_BOARD
    lock: LockRule = LockRule.KIND
    declare_goal: bool = False
    version: int = NEWEST_VERSION

    def __post_init__(self) -> None:
        if self.version not in VERSIONS:
            template = MessageTemplate(
                "rules_version_unknown",
                "this release knows the rules up to version {newest}, not version {version}",
            )
            raise BadRules(template.fill(newest=NEWEST_VERSION, version=self.version))
        if not 0 < self.goal_money <= MAX_MONEY:
            raise BadRules(
                MessageTemplate(
                    "goal_money_range", "goal_money must be 1 to {maximum}", maximum=MAX_MONEY
                )
            )
        if self.start_money is not None and not 0 <= self.start_money < self.goal_money:
            raise BadRules(
                MessageTemplate(
                    "start_money_range",
                    "start_money must be 0 or more, and below the goal {goal}",
                    goal=self.goal_money,
                )
            )
        if len(self.board) not in BOARD_SIZES:
            raise BadRules(
                MessageTemplate(
                    "board_size_range",
                    "a board has 8 to 64 cells, not {cells}",
                    cells=len(self.board),
                )
            )
        if self.board[0] not in LANDMARKS:
            raise BadRules(
                MessageTemplate(
                    "board_start_not_landmark",
                    "cell 0 of the board must be a tower, a castle or a colosseum",
                )
            )

    def compute_starting_cash(self, seats: int) -> int:
        """Return each player's starting cash. Raises `BadRules` if `seats` players cannot start."""
        if seats not in TABLE_SIZES:
            raise BadRules(
                MessageTemplate(
                    "seat_count_range", "a table has 2 to 4 seats, not {seats}", seats=seats
                )
            )
        cash = 1000 + 500 * seats if self.start_money is None else self.start_money
        if cash >= self.goal_money:
            raise BadRules(
                MessageTemplate(
                    "start_money_reaches_goal",
                    "{seats} players start with {cash} mos, which is not below the goal "
                    "{goal}: lower start_money or raise goal_money",
                    seats=seats,
                    cash=cash,
                    goal=self.goal_money,
                )
            )
        return cash
