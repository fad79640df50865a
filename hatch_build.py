"""Compiles the engine, the encoding of views and the bots' playouts with mypyc, for a wheel.

With no C compiler, or with GOLDTOWER_COMPILE=0, the wheel contains pure Python. Nothing is
compiled in place in a checkout, where a binary would shadow later edits to its source.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGES = (
    "libs/engine/goldtower_engine",
    "libs/sdk/goldtower_sdk",
    "services/ai/goldtower_ai",
    "services/game/goldtower_encoding",
)
ENGINE_CORE = (
    "board cards chance game hands house_rules lands melds moves phases previewing state"
    " suggestions view_builder worlds"
)
COMPILED = (
    *(f"goldtower_engine/{name}.py" for name in ENGINE_CORE.split()),
    "goldtower_engine/actions/[a-z]*.py",
    "goldtower_engine/records/outcomes.py",  # Only compiled classes can extend compiled ones.
    "goldtower_engine/formats/position.py",
    "goldtower_engine/formats/snapshot.py",
    "goldtower_encoding/previews.py",
    "goldtower_encoding/views.py",
    "goldtower_encoding/wire.py",
    "goldtower_ai/evaluation/features/[a-z]*.py",
    "goldtower_ai/playouts/[a-z]*.py",
)
SETUP = """
import os, sys
from mypyc.build import mypycify
from setuptools import setup
# Ignore installed packages, as pip's isolated build does: the result is the same, and faster.
alone = "--config-file= --no-site-packages --ignore-missing-imports --follow-imports=silent".split()
level = os.environ.get("MYPYC_OPT_LEVEL", "2")
arguments = [*alone, *sys.argv[1:]]
modules = mypycify(arguments, opt_level=level, debug_level="0", group_name="goldtower")
setup(ext_modules=modules, packages=[], script_args=["-q", "build_ext", "--inplace"])
"""


def can_compile() -> bool:
    compiler = (os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc").split()[0]
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return (
        os.environ.get("GOLDTOWER_COMPILE") != "0" and has_headers and bool(shutil.which(compiler))
    )


def compile_packages(root: Path, directory: Path) -> list[Path]:
    """Copy the packages into `directory` and compile them there. Returns any binaries."""
    if not can_compile():
        return []
    for package in PACKAGES:
        shutil.copytree(root / package, directory / Path(package).name, dirs_exist_ok=True)
    modules = [
        file.relative_to(directory) for name in COMPILED for file in sorted(directory.glob(name))
    ]
    command = [sys.executable, "-c", SETUP, *map(str, modules)]
    build = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    if build.returncode:
        print(f"{build.stdout}{build.stderr}Compiling failed, so the engine will run plain.")
        return []
    for scratch in ("build", ".mypy_cache"):
        shutil.rmtree(directory / scratch, ignore_errors=True)
    return sorted(directory.rglob("*.so"))


class CompileHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        return ["mypy>=2.5,<3", "setuptools"] if can_compile() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._build_directory = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        build_data["force_include"][str(Path(self.root, "proto"))] = "goldtower_cli/proto"
        for binary in compile_packages(Path(self.root), self._build_directory):
            build_data["force_include"][str(binary)] = str(
                binary.relative_to(self._build_directory)
            )
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._build_directory)


def compile_for_checkout(root: Path) -> None:
    """Build a compiled copy in this virtual environment: see scripts/prefer_compiled.py."""
    copy, packages = Path(sys.prefix, "compiled"), Path(sysconfig.get_path("purelib"))
    if str(copy) in sys.path or not can_compile():
        return  # A current copy may be in use.
    print("Compiling the engine; this takes about a minute.", flush=True)
    (copy / "built").unlink(missing_ok=True)  # A copy without this marker is never imported.
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir()
    sources = [str(root / source) for source in (*PACKAGES, "hatch_build.py")]
    startup_files = {
        "_prefer_compiled.py": (root / "scripts" / "prefer_compiled.py").read_text(),
        "_prefer_compiled.pth": (
            f"import _prefer_compiled; _prefer_compiled.prefer_compiled({sources!r})\n"
        ),
    }
    for name, text in startup_files.items():  # Write atomically: every Python start reads them.
        (copy / name).write_text(text)
        (copy / name).replace(packages / name)
    (copy / "started").touch()  # Renaming keeps the mtime, so concurrent edits are newer.
    if compile_packages(root, copy):
        (copy / "started").rename(copy / "built")


if __name__ == "__main__":
    compile_for_checkout(Path(__file__).resolve().parent)
