"""Random-play decisions per CPU-second: the compiled and plain engines, and OpenSpiel's gin rummy.

A decision is listing the legal moves and applying one. Dealing is timed, but chance events do not
count as decisions. Rounds are interleaved so that background load affects all three equally, and
each result is the best round.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from random import Random

ROUNDS = 5
ROUND_SECONDS = 1.5


def play_engine_game(rng: Random) -> int:
    from goldtower_engine import Game, RandomChance

    chance, decisions = RandomChance(rng), 0
    game = Game.deal(2, chance)
    while moves := game.legal_moves():
        game.advance(moves[int(rng.random() * len(moves))], chance)
        decisions += 1
    return decisions


def load_gin_rummy() -> Callable[[Random], int]:
    import pyspiel

    rules = pyspiel.load_game("gin_rummy")

    def play(rng: Random) -> int:
        state, decisions = rules.new_initial_state(), 0
        while moves := state.legal_actions():
            decisions += not state.is_chance_node()
            state.apply_action(moves[int(rng.random() * len(moves))])
        return decisions

    return play


def measure_round(contender: str) -> float:
    from goldtower_engine.build import is_compiled

    if is_compiled() != (contender == "compiled"):
        sys.exit("The engine is not compiled: `make install` needs a C compiler for that.")
    play, rng = load_gin_rummy() if contender == "yardstick" else play_engine_game, Random(0)
    rate = 0.0
    for seconds in (ROUND_SECONDS / 2, ROUND_SECONDS):  # The first run warms the caches.
        decisions, start = 0, time.process_time()
        while (spent := time.process_time() - start) < seconds:
            decisions += play(rng)
        rate = decisions / spent
    return rate


def main() -> None:
    best = {"compiled": 0.0, "plain": 0.0, "yardstick": 0.0}
    for _ in range(ROUNDS):
        for contender in best:
            build = {"GOLDTOWER_COMPILE": "1" if contender == "compiled" else "0"}
            command = [sys.executable, __file__, "--round", contender]
            rate = float(subprocess.check_output(command, env=os.environ | build))
            best[contender] = max(best[contender], rate)
    for contender, rate in best.items():
        print(
            f"{contender:10} {rate:9,.0f} a second; compiled is {best['compiled'] / rate:.2f} times"
        )
    print(json.dumps({contender: round(rate) for contender, rate in best.items()}))


if __name__ == "__main__":
    if "--round" in sys.argv:
        print(measure_round(sys.argv[2]))
    else:
        main()
