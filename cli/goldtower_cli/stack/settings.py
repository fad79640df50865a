"""The settings of `goldtower up` and the operator's commands, loaded as a service's are."""

from pathlib import Path
from typing import Final

from pydantic import SecretStr

from goldtower_backend.settings import Port, load_settings
from goldtower_cli.stack.data_directory import build_sqlite_url, read_last_settings
from goldtower_game.settings import StorageSettings

_REDIS_FIELDS: Final = ("redis_url", "broker_url", "redis_cluster", "namespace")
_STORE_FIELDS: Final = (*_REDIS_FIELDS, "database_url", "accept_unsafe_redis")


class StackSettings(StorageSettings):
    """The game service's settings for which `goldtower up` supplies a default."""

    host: str = "127.0.0.1"
    port: Port = 50051
    web_port: Port | None = None
    secret: SecretStr | None = None
    push_key: SecretStr | None = None
    unlimited_networks: str = ""


def load_configured_values() -> dict[str, str]:
    """Return the `StackSettings` that a variable or a file in the secrets directory sets."""
    return {
        name: value.get_secret_value() if isinstance(value, SecretStr) else str(value)
        for name, value in load_settings(StackSettings).model_dump(exclude_unset=True).items()
    }


def select_store_values(values: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in values.items() if name in _STORE_FIELDS}


def resolve_store_settings(data_directory: Path) -> StorageSettings:
    """Return the store settings. Unset values default to those of the last `goldtower up`."""
    configured = select_store_values(load_configured_values())
    last = select_store_values(read_last_settings(data_directory))
    if "redis_url" in configured:
        last = {"database_url": last["database_url"]} if "database_url" in last else {}
    default = {"database_url": build_sqlite_url(data_directory)}
    return load_settings(StorageSettings, **default | last | configured)


def uses_own_redis(data_directory: Path) -> bool:
    """Whether the Redis of `resolve_store_settings` is one that `up` starts in this directory."""
    is_external = read_last_settings(data_directory).get("redis_is_external")
    return not is_external and "redis_url" not in load_configured_values()
