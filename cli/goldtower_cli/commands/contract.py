"""`goldtower contract`: export the proto files and message catalogues for other clients."""

import json
from pathlib import Path
from typing import Annotated

import typer

from goldtower_cli.runtime.failure import EXIT_BAD_INPUT, exit_with_error, sanitize_text
from goldtower_cli.runtime.localization import describe_os_error, tr
from goldtower_i18n import LANGUAGES, build_public_catalogue


def contract(
    output_directory: Annotated[
        Path, typer.Argument(metavar="DIR", help=tr("help.contract_directory"))
    ],
) -> None:
    proto_directory = _find_proto_directory()
    files = {
        Path("proto", path.relative_to(proto_directory)): path.read_bytes()
        for path in proto_directory.rglob("*.proto")
    }
    for language in LANGUAGES:
        text = json.dumps(build_public_catalogue(language), ensure_ascii=False, indent=2) + "\n"
        files[Path("words", f"{language}.json")] = text.encode()
    try:
        for name, content in files.items():
            (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
            (output_directory / name).write_bytes(content)
    except OSError as error:
        exit_with_error(
            tr(
                "files.cannot_write",
                file=error.filename or output_directory,
                why=describe_os_error(error),
            ),
            EXIT_BAD_INPUT,
        )
    print(
        sanitize_text(
            tr(
                "files.contract",
                protos=output_directory / "proto",
                words=output_directory / "words",
            )
        )
    )


def _find_proto_directory() -> Path:
    """Return the proto directory: inside this package in a wheel, at the root in a checkout."""
    package = Path(__file__).parents[1]
    return package / "proto" if (package / "proto").is_dir() else package.parents[1] / "proto"
