"""The game service's `GOLDTOWER_*` variables."""

import re
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Final
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, FilePath, SecretStr, ValidationInfo, field_validator
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from goldtower_backend.redis.durability import REQUIRED_SETTINGS
from goldtower_backend.settings import PREFIX, Port, Seconds, ServiceSettings, unquote_value

MIN_SECRET_LENGTH: Final = 32
MIN_DISTINCT_CHARACTERS: Final = 8
_DEFAULT_FILE: Final = user_data_path("goldtower", False) / "server" / "goldtower.db"

Limit = Annotated[int, Field(ge=1, le=1_000_000_000)]


def parse_networks(text: str) -> list[IPv4Network | IPv6Network]:
    """Parse a comma-separated list of IP networks, or the word `none`."""
    listed = [] if text.strip().lower() == "none" else text.replace(",", " ").split()
    return [ip_network(each, strict=False) for each in listed]


def split_list(text: str) -> list[str]:
    """Split a comma-separated list of hosts or origins, and normalize each."""
    return [each.rstrip("/") for each in text.lower().replace(",", " ").split()]


class StorageSettings(ServiceSettings):
    """The stores' settings, which are all that an operator's commands need."""

    database_url: SecretStr = Field(
        SecretStr(f"sqlite:///{_DEFAULT_FILE}"),
        description="`postgresql://user:password@host/name`, or `sqlite:///` and a file.",
    )
    accept_unsafe_redis: str = Field(
        "",
        description="Redis settings, such as `appendfsync,appendonly`, whose "
        "[loss of data](storage.md#what-can-be-lost) you accept.",
    )

    @property
    def accepted_redis_settings(self) -> list[str]:
        return self.accept_unsafe_redis.split()

    @field_validator("accept_unsafe_redis")
    @classmethod
    def _normalize_redis_settings(cls, text: str) -> str:
        names = text.lower().replace(",", " ").split()
        if not REQUIRED_SETTINGS.keys() >= set(names):
            raise ValueError(f"expected one or more of {','.join(REQUIRED_SETTINGS)}")
        return " ".join(names)

    @field_validator("database_url", mode="before")
    @classmethod
    def _unquote_database_url(cls, url: object) -> object:
        if not isinstance(url, str):
            return url
        # Earlier releases kept a trailing space in the file's name, and that file holds the data.
        path = url.removeprefix("sqlite:///")
        if path != url and path != path.rstrip() and Path(path).is_file():
            raise ValueError(f"it ends in a space: rename the file {path!r} to {path.rstrip()!r}")
        return unquote_value(url)

    @field_validator("database_url")
    @classmethod
    def _check_database_url(cls, secret: SecretStr) -> SecretStr:
        try:
            url = make_url(secret.get_secret_value())
        except ArgumentError, ValueError:
            raise ValueError("this is not a URL") from None
        is_file = url.drivername == "sqlite" and url.database not in (None, "", ":memory:")
        if not is_file and url.get_backend_name() not in ("postgres", "postgresql"):
            raise ValueError("expected postgresql://..., or sqlite:/// and a file")
        return secret


class NoticeSettings(StorageSettings):
    """The settings that must be equal in the game service and the notifier."""

    secret: SecretStr = Field(
        SecretStr(""),
        description="Required. Signs tokens: at least 32 characters, the same on every replica.",
    )
    other_secret: SecretStr | None = Field(
        None, description="A second secret whose tokens are accepted too, while you rotate."
    )
    day_seconds: float = Field(
        86400, ge=0.1, le=86400, description="The length of a day, for clocks in days and notices."
    )
    push_key: SecretStr | None = Field(
        None, description="Signs push messages: at least 32 characters. Without it, none is sent."
    )
    push_hosts: str = Field(
        "fcm.googleapis.com,jmt17.google.com,updates.push.services.mozilla.com,"
        "*.push.apple.com,*.notify.windows.com",
        pattern=r"^\s*((\*\.)?[\w.-]+(:\d+)?([\s,]+|$))+$",
        description="The only push services that are called: HOST, `*.DOMAIN` or HOST:PORT.",
    )
    public_url: str = Field(
        "",
        pattern=r"^((?i:https?)://[A-Za-z0-9.:\[\]-]+(/[A-Za-z0-9._~/-]*)?)?$",
        description="The page's address, such as `https://play.example.com`, for links in mail.",
    )
    smtp_url: SecretStr | None = Field(
        None,
        description="`smtp://user:password@host:587`, or `smtps://`. Without it, no mail is sent.",
    )
    mail_from: str = Field(
        "", description="The sender's address. By default, `goldtower@` and the page's host."
    )

    @property
    def signing_secrets(self) -> list[str]:
        return [each.get_secret_value() for each in (self.secret, self.other_secret) if each]

    @field_validator("secret", "other_secret", "push_key")
    @classmethod
    def _check_secret_strength(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret is None:
            return None
        text = secret.get_secret_value()
        if len(text) < MIN_SECRET_LENGTH or len(set(text)) < MIN_DISTINCT_CHARACTERS:
            raise ValueError(
                f"set it to at least {MIN_SECRET_LENGTH} random characters, "
                "such as the output of `openssl rand -hex 32`"
            )
        return secret

    @field_validator("smtp_url")
    @classmethod
    def _check_smtp_url(cls, url: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url.get_secret_value())
            _ = parts.port
        except ValueError:
            raise ValueError("the host or the port is malformed") from None
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname:
            raise ValueError("expected smtp://HOST or smtps://HOST")
        if parts.query not in ("", "tls=off"):
            raise ValueError("the only option is ?tls=off")
        if info.data.get("public_url") == "":
            raise ValueError(f"mail has links to the page, so set {PREFIX}PUBLIC_URL too")
        return url

    @field_validator("mail_from")
    @classmethod
    def _check_sender(cls, text: str) -> str:
        if text and not re.fullmatch(r"[!-~]+@[A-Za-z0-9.-]+", parseaddr(text)[1]):
            raise ValueError("expected an address such as tower@example.com")
        return text


class NotifierSettings(NoticeSettings):
    metrics_port: Port = Field(9105, description="The port of `/metrics`.")


class GameSettings(NoticeSettings):
    host: str = Field("127.0.0.1", description="The address that gRPC and HTTP listen on.")
    port: Port = Field(50051, description="The port of the gRPC service.")
    http_port: Port | None = Field(
        None, description="The port of WebSocket and Connect. Without it, only gRPC is served."
    )
    http_allowed_hosts: str = Field(
        "",
        pattern=r"^\s*((\*|[\w.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:]*)([\s,]+|$))*$",
        description="The `Host` names that the HTTP port accepts besides loopback, with no port, "
        "or `*`. By default, any unless `GOLDTOWER_HOST` is loopback.",
    )
    http_allowed_origins: str = Field(
        "",
        pattern=r"^\s*((\*|null|localhost|[A-Za-z][\w+.-]*://[\w.:\[\]-]+/?)([\s,]+|$))*$",
        description="The origins that it accepts besides loopback, such as `https://example.com`; "
        "or `*`; or `localhost` for no other. The default is as for hosts.",
    )
    http_unlimited_networks: str = Field(
        "none", description="Addresses with no limits by address or by socket on the HTTP port."
    )
    gateway_port: Port | None = Field(
        None, description="Set by `goldtower up`: the loopback port that serves all other paths."
    )
    sockets: Limit = Field(2000, description="The WebSockets and Connect streams of one replica.")
    sockets_per_address: Limit = Field(100, description="Those of them from one address.")
    socket_messages_per_second: Limit = Field(
        60, description="The messages that a client sends on one WebSocket."
    )
    tls_port: Port | None = Field(None, description="A second port of the gRPC service, with TLS.")
    tls_host: str | None = Field(None, description="Its address, if not `GOLDTOWER_HOST`.")
    tls_certificate: FilePath | None = Field(None, description="The PEM file of its chain.")
    tls_key: FilePath | None = Field(None, description="The PEM file of its private key.")
    metrics_port: Port = Field(9101, description="The port of `/metrics`.")
    trusted_proxies: int = Field(
        0, ge=0, le=9, description="How many proxies in front add to `x-forwarded-for`."
    )
    connection_age_seconds: Seconds | None = Field(
        None, description="Closes each gRPC connection after this long, so that clients spread out."
    )
    token_seconds: Seconds = Field(3600, description="How long an access token lasts.")
    turn_seconds: Seconds = Field(30, description="A player's time for each decision.")
    reserve_seconds: float = Field(
        120, ge=0, le=24 * 3600, description="A player's extra time for the whole match."
    )
    away_turn_seconds: Seconds = Field(3, description="The time for a seat that is away.")
    away_limit_seconds: Seconds = Field(120, description="How long away until a seat resigns.")
    idle_limit_seconds: Seconds = Field(
        3600, description="How long one player among bots may take before they resign."
    )
    bot_turn_seconds: Seconds = Field(
        20, description="How long a bot has before its safe move is played."
    )
    hints_per_minute: int = Field(
        12, ge=1, le=10_000, description="How many hints each player may ask for in a minute."
    )
    calls_per_second: Limit = Field(
        100, description="A player's calls to one replica. Moves that are stored do not count."
    )
    streams_per_player: Limit = Field(32, description="A player's open streams on one replica.")
    tables_per_minute: Limit = Field(
        120, description="The rooms, and matches against bots or in rooms, that a player starts."
    )
    sign_ups_per_hour: Limit = Field(600, description="New guests and accounts from one address.")
    wrong_codes_per_minute: Limit = Field(
        20, description="A player's wrong room codes. One address has ten times as many."
    )
    unlimited_networks: str = Field(
        "127.0.0.0/8,::1",
        description="Addresses, such as a load test's, with no limits by address over gRPC.",
    )
    bot_fill_seconds: Seconds = Field(
        10, description="The wait in the casual queue after which bots fill the table."
    )
    keep_finished_seconds: Seconds = Field(
        600, description="How long a match or a tournament stays in Redis once it is archived."
    )
    dodge_hold_seconds: Seconds = Field(
        30, description="The first hold for missing a ranked first decision. It then doubles."
    )
    round_break_seconds: float = Field(
        10, ge=0, le=3600, description="The break between a live tournament's rounds."
    )
    room_lease_seconds: float = Field(
        60, ge=3, le=3600, description="How long a silent member of a room counts as present."
    )
    room_seconds: Seconds = Field(
        24 * 3600, description="How long a live room keeps a seat for a member who is absent."
    )

    @field_validator("unlimited_networks", "http_unlimited_networks")
    @classmethod
    def _check_networks(cls, text: str) -> str:
        try:
            parse_networks(text)
        except ValueError:
            raise ValueError("expected networks such as 10.0.0.0/8,::1, or none") from None
        return text
