"""Support for non-Python clients: the exported protos and catalogues."""

import asyncio
import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorSet
from google.rpc import error_details_pb2, status_pb2

from goldtower_engine import Item
from tests.support.commands import run_cli
from tests.support.programs import find_program
from tests.support.waiting import assert_rpc_error

ROOT = Path(__file__).parents[2]


def test_exported_protos_compile_and_match_the_standard_ones(tmp_path):
    assert run_cli(tmp_path, "contract", tmp_path).returncode == 0
    protos = tmp_path / "proto"
    names = sorted(str(file.relative_to(protos)) for file in protos.rglob("*.proto"))
    assert "goldtower/v1/matches.proto" in names
    # A protoc from anywhere else finds the files of google/protobuf by itself.
    includes = [f"-I{protos}", f"-I{files('grpc_tools') / '_proto'}"]
    compiled = tmp_path / "compiled"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", *includes, f"-o{compiled}", *names]
    subprocess.run(protoc, check=True)
    load = """const [, directory, ...names] = process.argv;
        require("@grpc/proto-loader").loadSync(names, { includeDirs: [directory] });"""
    subprocess.run([find_program("node"), "-e", load, protos, *names], cwd=ROOT, check=True)

    def describe_fields(message):
        return [(f.name, f.number, f.type, f.label, f.type_name) for f in message.field]

    declared = FileDescriptorSet.FromString(compiled.read_bytes()).file
    ours = {
        m.name: m for file in declared if file.package == "google.rpc" for m in file.message_type
    }
    for standard in (status_pb2.Status, error_details_pb2.ErrorInfo):
        standard.DESCRIPTOR.CopyToProto(theirs := DescriptorProto())
        assert describe_fields(ours[theirs.name]) == describe_fields(theirs)


async def test_exported_catalogues_name_items_and_translate_errors(
    shared_deployment, connect, tmp_path
):
    await asyncio.to_thread(run_cli, tmp_path, "contract", tmp_path)
    en, ja = (json.loads((tmp_path / f"words/{each}.json").read_bytes()) for each in ("en", "ja"))
    for words in (en, ja):
        assert {f"item.{item}" for item in Item} | {"element.fire"} <= words["texts"].keys()
    client = await connect(shared_deployment.address)
    async with assert_rpc_error("INVALID_ARGUMENT", "BAD_REQUEST") as caught:
        await client.rename_guest("x" * 99)
    parameters = caught.value.metadata
    assert "24文字" in ja["errors"][parameters["template"]].format_map(parameters)
    assert "cannot write" in run_cli(tmp_path, "contract", tmp_path / "words/en.json").stderr
