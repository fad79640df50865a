"""Lists the contract's RPCs from its descriptors."""

import pkgutil
from importlib import import_module

from google.protobuf.descriptor import MethodDescriptor

import goldtower.v1


def list_rpcs() -> list[MethodDescriptor]:
    modules = pkgutil.iter_modules(goldtower.v1.__path__, "goldtower.v1.")
    files = [import_module(each.name).DESCRIPTOR for each in modules if each.name.endswith("_pb2")]
    services = [service for file in files for service in file.services_by_name.values()]
    return [method for service in services for method in service.methods]
