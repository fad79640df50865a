"""Whether every Redis node is configured, and able, to keep each acknowledged write."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import batched
from typing import Final

from redis import ResponseError

from goldtower_backend.errors import RedisUnavailableError, StartupError
from goldtower_backend.redis.servers import Node
from goldtower_backend.redis.store import Store, decode_text
from goldtower_backend.settings import PREFIX, format_address

REQUIRED_SETTINGS: Final = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
# Only CONFIG shows these, and they have no effect without an append-only file.
FSYNC_SETTINGS: Final = frozenset({"appendfsync", "no-appendfsync-on-rewrite"})


@dataclass(frozen=True)
class NodeStatus:
    address: str
    settings: dict[str, str]  # Those of `REQUIRED_SETTINGS` that the node reveals.
    has_disk_error: bool
    is_out_of_memory: bool

    @property
    def unsafe_settings(self) -> list[str]:
        """A hidden setting counts as unsafe, unless it is one of `FSYNC_SETTINGS`."""
        hidden_defaults = {name: REQUIRED_SETTINGS[name] for name in FSYNC_SETTINGS}
        values = hidden_defaults | self.settings
        return [name for name, value in REQUIRED_SETTINGS.items() if values.get(name) != value]


async def read_node_statuses(store: Store) -> list[NodeStatus]:
    """Return the status of each node that answers. Raise `RedisUnavailableError` if none does."""
    reads = (_read_node_status(store, node) for node in await store.list_nodes())
    results = await asyncio.gather(*reads, return_exceptions=True)
    statuses = [result for result in results if isinstance(result, NodeStatus)]
    for result in results:
        is_skipped = statuses and isinstance(result, RedisUnavailableError)
        if isinstance(result, BaseException) and not is_skipped:
            raise result
    return statuses


def expand_accepted_settings(accepted: Collection[str]) -> frozenset[str]:
    return frozenset(accepted) | (FSYNC_SETTINGS if "appendonly" in accepted else frozenset())


def check_durability(statuses: Sequence[NodeStatus], accepted: Collection[str]) -> None:
    """Raise `StartupError` if a node has an unsafe setting that `accepted` does not name."""
    descriptions, names = [], set(accepted)
    for status in statuses:
        unsafe = [n for n in status.unsafe_settings if n not in expand_accepted_settings(accepted)]
        if unsafe:
            changes = ", ".join(
                f"`{name} {REQUIRED_SETTINGS[name]}` "
                f"(now {status.settings.get(name, 'hidden by both INFO and CONFIG')})"
                for name in unsafe
            )
            descriptions.append(f"on {status.address}, set {changes}")
            names.update(unsafe)
    if descriptions:
        raise StartupError(
            "Redis can lose acknowledged moves, rooms and block lists: "
            f"{'; '.join(descriptions)}. Use CONFIG SET, which keeps the data, and make the same "
            "change in its configuration file. To accept the loss instead, set "
            f"{PREFIX}ACCEPT_UNSAFE_REDIS={','.join(sorted(names))}"
        )


async def _read_node_status(store: Store, node: Node) -> NodeStatus:
    info: dict[str, str] = {}
    with suppress(ResponseError):  # An ACL may forbid INFO.
        lines = decode_text(await store.execute_on_node(node, ("INFO",))).splitlines()
        info = dict(line.split(":", 1) for line in lines if ":" in line)
    from_info = {
        "appendonly": {"0": "no", "1": "yes"}.get(info.get("aof_enabled", "")),
        "maxmemory-policy": info.get("maxmemory_policy"),
    }
    settings = {name: value for name, value in from_info.items() if value}
    with suppress(ResponseError):  # A managed Redis renames or forbids CONFIG.
        reply = await store.execute_on_node(node, ("CONFIG", "GET", *REQUIRED_SETTINGS))
        settings |= {
            decode_text(name): decode_text(value) for name, value in batched(reply, 2, strict=True)
        }
    write_statuses = info.get("aof_last_write_status"), info.get("rdb_last_bgsave_status")
    return NodeStatus(
        format_address(*node),
        settings,
        has_disk_error="err" in write_statuses,
        is_out_of_memory=0 < int(info.get("maxmemory", 0)) <= int(info.get("used_memory", 0)),
    )
