"""Fetching a program from conda-forge, once, into the user's cache."""

import fcntl
import shutil
from collections.abc import Callable
from pathlib import Path

from goldtower_cli.runtime.directories import get_cache_directory


class FetchError(Exception):
    pass


async def fetch_package(
    package: str, versions: str, log: Callable[[str], None], cache_directory: Path | None = None
) -> Path:
    """Install `package` unless it is cached, and return its `bin` directory."""
    prefix = (cache_directory or get_cache_directory()) / package
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Another goldtower may be fetching.
            if not (prefix / "complete").exists():
                log(f"Found no {package}: fetching conda-forge's build, once, into {prefix}")
                await _install_package(package + versions, prefix)
    except Exception as error:  # rattler's errors have no common base.
        raise FetchError(str(error).partition("\n")[0]) from error
    return prefix / "bin"


async def _install_package(spec: str, prefix: Path) -> None:
    import rattler  # Large, and left out of deployed images.

    shutil.rmtree(prefix, ignore_errors=True)
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [spec], virtual_packages=system)
    await rattler.install(packages, target_prefix=prefix, show_progress=False)
    (prefix / "complete").touch()
