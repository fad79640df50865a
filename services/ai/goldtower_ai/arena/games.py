"""Runs one game of a contest. The seed and game number determine the deal, seating and dice."""

import time
from dataclasses import dataclass
from random import Random
from typing import Final

from goldtower_ai.arena.bot_loader import (
    BotError,
    format_bot_answer,
    format_error,
    load_bot,
    parse_bot_answer,
)
from goldtower_engine import (
    Ending,
    Game,
    GameError,
    HouseRules,
    RandomChance,
    Record,
    Verb,
)
from goldtower_engine.formats.snapshot import write_result
from goldtower_engine.records.outcomes import record_line

MAX_DECISIONS: Final = 100_000  # Several hundred times a typical game's length.


@dataclass(frozen=True)
class Outcome:
    """One game's result. Each tuple is in the order of the contest's bots, not of the seats."""

    deal: int
    ending: Ending
    wins: tuple[float, ...]  # A shared first place is split evenly.
    decisions: tuple[int, ...]
    seconds: tuple[float, ...]
    record: str = ""  # As JSON, if the contest keeps records.


@dataclass(frozen=True)
class Contest:
    names: tuple[str, ...]
    rules: HouseRules
    seed: int
    think_seconds: float
    keeps_records: bool = False

    def play(self, number: int) -> Outcome:
        """Play game `number`. Each deal is played once in every rotation of the seats."""
        seats = range(len(self.names))
        deal, shift = divmod(number, len(seats))
        bots = [load_bot(name, self.think_seconds) for name in self.names]
        game = Game.deal(len(seats), RandomChance(self._create_rng(deal, "deal")), self.rules)
        # Each seat has its own dice stream, so its nth roll is independent of other seats' moves.
        dice = [RandomChance(self._create_rng(deal, "dice", seat)) for seat in seats]
        thefts = RandomChance(self._create_rng(deal, "thefts"))
        rngs = [self._create_rng(deal, "bot", seat) for seat in seats]
        decisions, seconds = [0 for _ in seats], [0.0 for _ in seats]
        start, lines = game.position() if self.keeps_records else {}, list[str]()

        def serialize_record() -> str:
            if not self.keeps_records:
                return ""
            extras: dict[str, object] = {
                "names": [self.names[(seat + shift) % len(seats)] for seat in seats],
                "arena": {"seed": self.seed, "game": number + 1},
            }
            if game.result:
                extras["result"] = write_result(game.result)
            return Record(self.rules, start, tuple(lines), extras).to_json()

        while (seat := game.to_act) is not None:
            if sum(decisions) == MAX_DECISIONS:
                raise BotError(f"game {number + 1} has not ended after {MAX_DECISIONS} decisions")
            entrant, view = (seat + shift) % len(seats), game.view(seat)
            error_prefix = f"in game {number + 1}, {self.names[entrant]}"
            started = time.process_time()
            try:
                answer = bots[entrant](view, rngs[seat])
            except (Exception, SystemExit) as error:
                raise BotError(
                    f"{error_prefix} raised {format_error(error)}", serialize_record()
                ) from None
            seconds[entrant] += time.process_time() - started
            decisions[entrant] += 1
            try:
                move = parse_bot_answer(answer)
                move_events = game.play(move, dice[seat] if move.verb is Verb.ROLL else thefts)
            except GameError as error:
                text = format_bot_answer(answer)
                reason = f"returned {text}, which is not legal in the {view.phase} phase"
                raise BotError(f"{error_prefix} {reason}: {error}", serialize_record()) from None
            if self.keeps_records:
                lines.append(record_line(move, move_events))

        assert game.result is not None
        places = game.result.places
        wins = [(places[(each - shift) % len(seats)] == 1) / places.count(1) for each in seats]
        return Outcome(
            deal,
            game.result.ending,
            tuple(wins),
            tuple(decisions),
            tuple(seconds),
            serialize_record(),
        )

    def _create_rng(self, *purpose: object) -> Random:
        return Random(repr((self.seed, *purpose)))
