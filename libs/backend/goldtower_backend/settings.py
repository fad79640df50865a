"""The `GOLDTOWER_*` variables that every service reads."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, SettingsConfigDict

from goldtower_backend.errors import StartupError

PREFIX = "GOLDTOWER_"
# Changing a key would invalidate all that it has signed. `database_url` has its own validator.
_VERBATIM_FIELDS = ("secret", "other_secret", "push_key", "database_url")


def unquote_value(text: str) -> str:
    """Remove the surrounding spaces and quotes that an env file or a manifest leaves in a value."""
    return re.sub(r"""(?s)^(["'])(.*)\1$""", r"\2", text.strip()).strip()


def _check_redis_url(url: SecretStr) -> SecretStr:
    try:
        parts = urlsplit(url.get_secret_value())
        _ = parts.port
    except ValueError:
        raise ValueError("the host or the port is malformed") from None
    if parts.scheme not in ("redis", "rediss"):
        raise ValueError("expected a URL that starts with redis:// or rediss://")
    return url


RedisUrl = Annotated[SecretStr, AfterValidator(_check_redis_url)]
Port = Annotated[int, Field(ge=0, le=65535)]
Seconds = Annotated[float, Field(gt=0, le=30 * 24 * 3600)]
LogLevel = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    redis_url: RedisUrl = Field(
        SecretStr("redis://127.0.0.1:6379"), description="The Redis that holds matches and queues."
    )
    broker_url: RedisUrl | None = Field(
        None, description="The Redis that carries bots' turns, if it is another one."
    )
    redis_cluster: bool = Field(
        False, description="Whether `GOLDTOWER_REDIS_URL` names a node of a Redis Cluster."
    )
    namespace: str = Field(
        "goldtower",
        pattern=r"^[A-Za-z0-9_.-]{1,40}$",
        description="Starts every key, so that installations can share a Redis: "
        "up to 40 letters, digits, dots, hyphens and underscores.",
    )
    metrics_host: str = Field("127.0.0.1", description="The address that `/metrics` listens on.")
    log_level: LogLevel = Field("info", description="`debug`, `info`, `warning` or `error`.")

    @field_validator("*", mode="before")
    @classmethod
    def _unquote(cls, value: object, field: ValidationInfo) -> object:
        is_cleaned = field.field_name not in _VERBATIM_FIELDS
        return unquote_value(value) if is_cleaned and isinstance(value, str) else value

    @field_validator("redis_cluster")
    @classmethod
    def _require_separate_broker(cls, is_cluster: bool, info: ValidationInfo) -> bool:
        if is_cluster and not info.data.get("broker_url"):
            raise ValueError(f"Celery cannot use a cluster: set {PREFIX}BROKER_URL to one Redis")
        return is_cluster


def load_settings[S: BaseSettings](settings_type: type[S], **overrides: Any) -> S:
    """Read variables, and secret files. An error names each variable, and quotes no value."""
    directory = os.environ.get(f"{PREFIX}SECRETS_DIR") or None
    if directory and not Path(directory).is_dir():
        raise StartupError(f"{PREFIX}SECRETS_DIR: there is no directory {directory}")
    try:
        return settings_type(_secrets_dir=directory, **overrides)
    except ValidationError as error:
        raise StartupError(
            "; ".join(_describe_error(settings_type, e) for e in error.errors())
        ) from None


def _describe_error(settings_type: type[BaseSettings], error: ErrorDetails) -> str:
    name, message = str(error["loc"][0]), error["msg"].removeprefix("Value error, ")
    if error["type"] == "string_pattern_mismatch":  # Its own message is the regular expression.
        message = f"the value is malformed. {settings_type.model_fields[name].description}"
    return f"{PREFIX}{name.upper()}: {message}"


def to_milliseconds(seconds: float) -> int:
    """Convert to whole milliseconds, the stored unit, because Redis's Lua drops fractions."""
    return round(seconds * 1000)


def format_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
