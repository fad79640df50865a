"""Builds a compiled engine in the checkout's .venv, unless it is up to date.

It is safe to interrupt, and to run concurrently with a server or with itself.
The arguments are the package install command, used for any missing build tools.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    if f"{sys.prefix}/compiled" in sys.path:
        return
    tools = Path(sys.prefix, "compiler")  # Separate, so a running server's packages never change.
    with tools.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(tools, ignore_errors=True)
        if not find_spec("mypyc"):
            target = "--python", sys.executable, "--target", str(tools)
            subprocess.run([*sys.argv[1:], *target, "hatchling", "mypy", "setuptools"], check=True)
        command, variables = [sys.executable, "hatch_build.py"], {"PYTHONPATH": str(tools)}
        build = subprocess.run(command, env=os.environ | variables, pass_fds=[lock.fileno()])
    sys.exit(build.returncode)


if __name__ == "__main__":
    main()
