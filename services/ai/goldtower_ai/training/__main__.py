"""Usage: python -m goldtower_ai.training FILE [ROUNDS]

FILE is the network (.npz) or the policy's weights (.json). Training goes on from what it
holds, or else from a first guess. JOBS limits the processes that play.
"""

import gc
import os
import sys
from multiprocessing import Pool
from pathlib import Path

from goldtower_ai.training import descent, evolution

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    file, rounds = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None
    train = descent.train_network if file.suffix == ".npz" else evolution.tune_weights
    with Pool(
        int(os.environ.get("JOBS", 0)) or None, initializer=gc.disable
    ) as pool:  # Games create no reference cycles.
        train(file, rounds, pool)
    print()
