import re
from pathlib import Path

import pytest

from goldtower.v1.errors_pb2 import ErrorReason
from goldtower_game.contract.errors import Reason
from goldtower_game.rpc.statuses import CODES

PROTO = Path(__file__).parents[2] / "proto" / "goldtower" / "v1"
FILES = sorted(PROTO.glob("*.proto"))
DECLARATION = re.compile(r"\s*((message|enum|service|rpc|oneof) |[\w.<>, ]+ = \d+;)")


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_proto_has_comments_and_language_package_options(file):
    lines = file.read_text().splitlines()
    declared = [index for index, line in enumerate(lines) if DECLARATION.match(line)]
    assert declared
    assert [
        lines[index] for index in declared if not lines[index - 1].lstrip().startswith("//")
    ] == []
    for option in ("csharp_namespace", "go_package", "java_package", "java_multiple_files"):
        assert f"option {option} = " in file.read_text()


def test_proto_documents_status_code_of_each_error_reason():
    documented = re.findall(
        r"// (\w+):.*\n  ERROR_REASON_(\w+)", (PROTO / "errors.proto").read_text()
    )
    assert {name: code for code, name in documented} == {
        reason.name: CODES[reason].name for reason in Reason
    }
    assert len(documented) == len(ErrorReason.keys()) - 1
