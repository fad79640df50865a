"""A scenario prepares one call that succeeds. Only that call is timed."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Final, NamedTuple

from google.protobuf.message import Message

from benchmarks.calls.seeding import Seed
from benchmarks.calls.site import Site
from goldtower_sdk import Client


class Call(NamedTuple):
    client: Client | None  # Supplies the access token.
    request: Message
    reads_to_end: bool = False  # Otherwise a stream is cancelled after its first message.


type Scenario = Callable[[Site, Seed], Awaitable[Call]]

SCENARIOS: Final[defaultdict[str, dict[str, Scenario]]] = defaultdict(dict)  # By RPC and variant.


def register_scenario(rpc_name: str, variant: str = "") -> Callable[[Scenario], Scenario]:
    return lambda scenario: SCENARIOS[rpc_name].setdefault(variant, scenario)


def register_query(rpc_name: str, build: Callable[[Seed], Message], variant: str = "") -> None:
    """Register a call that needs no preparation. The player with the most data makes it."""

    @register_scenario(rpc_name, variant)
    async def prepare_query(site: Site, seed: Seed) -> Call:
        return Call(seed.veteran, build(seed))
