"""Generate the Python code of `proto/`. With --check, fail if the committed code is stale."""

import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

ROOT = Path(__file__).parents[1]
PROTO = ROOT / "proto"
PACKAGE = Path("goldtower", "v1")
COMMITTED = ROOT / "libs" / "sdk" / PACKAGE


def generate_code() -> dict[str, str]:
    sources = sorted((PROTO / PACKAGE).glob("*.proto"))
    with_services = [source for source in sources if "\nservice " in source.read_text()]
    with tempfile.TemporaryDirectory() as directory:
        _run_protoc(sources, f"--python_out={directory}", f"--mypy_out=quiet:{directory}")
        _run_protoc(
            with_services, f"--grpc_python_out={directory}", f"--mypy_grpc_out=quiet:{directory}"
        )
        return {"__init__.py": "", **_read_python_files(Path(directory, PACKAGE))}


def _run_protoc(sources: list[Path], *outputs: str) -> None:
    plugins = [
        f"--plugin={name}={Path(sys.executable).with_name(name)}"
        for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")
    ]
    includes = [f"-I{PROTO}", f"-I{files('grpc_tools') / '_proto'}"]
    if protoc.main(["protoc", *includes, *plugins, *outputs, *map(str, sources)]):
        sys.exit("protoc failed")


def _read_python_files(directory: Path) -> dict[str, str]:
    return {file.name: file.read_text("utf-8") for file in directory.glob("*.py*")}


def main() -> None:
    fresh, committed = generate_code(), _read_python_files(COMMITTED)
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    if stale and "--check" in sys.argv:
        sys.exit(f"Generated code is stale ({', '.join(stale)}). Run: make generated")
    for name in stale:
        if name in fresh:
            (COMMITTED / name).write_text(fresh[name], "utf-8")
        else:
            (COMMITTED / name).unlink()


if __name__ == "__main__":
    main()
