"""Makes a checkout's .venv import its compiled copy of the engine, while that copy is current.

hatch_build.py installs this as a startup hook. After any edit the source is imported again, so a
stale binary never hides a change. GOLDTOWER_COMPILE=0 also selects the source.
"""

import os
import sys


def _is_current(copy: str, sources: list[str]) -> bool:
    # Plain os calls, because importing pathlib would slow every start.
    built = os.stat(f"{copy}/built").st_mtime  # noqa: PTH116
    files = [
        f"{directory}/{name}"
        for source in sources
        for directory, _, names in os.walk(source)
        for name in names
        if not name.endswith(".pyc")
    ]
    files += filter(os.path.isfile, sources)
    return all(os.stat(file).st_mtime <= built for file in files)  # noqa: PTH116


def prefer_compiled(sources: list[str]) -> None:
    copy = f"{sys.prefix}/compiled"
    try:
        if os.environ.get("GOLDTOWER_COMPILE") != "0" and _is_current(copy, sources):
            sys.path.insert(0, copy)
    except OSError:
        pass  # The compiled copy was never built.
