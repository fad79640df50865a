"""Access control in Redis: token revocations, removal events, attempt counters and block lists."""

from goldtower_backend.access.blocks import BlockStore
from goldtower_backend.access.removals import Removal, RemovalStore
from goldtower_backend.access.store import AccessStore, Revocation

__all__ = ["AccessStore", "BlockStore", "Removal", "RemovalStore", "Revocation"]
