"""Soak test: memory growth over a long run of matches that start and end.

Usage: python -m benchmarks.server.soak [MINUTES]
"""

import asyncio
import json
import sys
from statistics import linear_regression
from typing import Final

from benchmarks.server.site import run_deployment
from goldtower_backend.background import run_in_background
from goldtower_cli.load.generator import LoadGenerator

CONCURRENT_MATCHES: Final = 40
THINK_SECONDS: Final = 0.1
KEEP_SECONDS: Final = 60  # At the default 600, Redis would still be filling for half of the run.
SAMPLES: Final = 20


async def run_soak_test(minutes: float) -> None:
    async with run_deployment(keep_finished_seconds=str(KEEP_SECONDS)) as site:
        load_generator = LoadGenerator(next(iter(site.games)), THINK_SECONDS)
        tally, samples = load_generator.statistics, []
        print("minute  matches    moves  game KiB  Redis KiB")
        async with run_in_background(load_generator.play_matches(sys.maxsize, CONCURRENT_MATCHES)):
            for number in range(1, SAMPLES + 1):
                await asyncio.sleep(60 * minutes / SAMPLES)
                minute = minutes * number / SAMPLES
                game, redis = site.resident_kib, site.stored_kib
                samples.append((minute, game, redis))
                counts = f"{tally.match_count:8} {tally.move_count:8}"
                row = f"{minute:6.1f} {counts} {game:9.0f} {redis:10.0f}"
                print(row, flush=True)
    # Discard the first half of the samples as warm-up.
    times, games, redises = zip(*samples[SAMPLES // 2 :], strict=True)
    results = {
        "matches": tally.match_count,
        "errors": tally.errors.total(),
        "game_kib_per_minute": round(linear_regression(times, games).slope),
        "redis_kib_per_minute": round(linear_regression(times, redises).slope),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    asyncio.run(run_soak_test(float(sys.argv[1]) if sys.argv[1:] else 20))
