"""Programs that only some tests need. `make test` installs or fetches all of them."""

import os
import shutil
from pathlib import Path

from goldtower_cli.stack.conda_forge import fetch_package

_DEBIAN_ROOT = Path(__file__).parents[2] / ".tools" / "debian" / "usr"
# Where scripts/install_test_programs.sh unpacks servers, and where Debian installs PgBouncer.
EXTRA_PATH = os.pathsep.join(map(str, [_DEBIAN_ROOT / "bin", _DEBIAN_ROOT / "sbin", "/usr/sbin"]))
# The first is Chromium without its windows and tabs, which starts much sooner.
CHROMIUMS = ("chromium-headless-shell", "chromium", "google-chrome", "chromium-browser")


def find_program(*names):
    """Return the path of the first of `names` that is installed."""
    search_path = os.pathsep.join([os.environ["PATH"], EXTRA_PATH])
    found = next(filter(None, (shutil.which(name, path=search_path) for name in names)), None)
    assert found, f"{' or '.join(names)} is not installed: run `make test-programs`"
    return found


async def find_program_directory(program, package, cache=None, versions=""):
    """Return the directory of `program`, fetching conda-forge's `package` if it is not on PATH."""
    if found := shutil.which(program):
        return Path(found).parent
    return await fetch_package(package, versions, print, cache)
