"""The gateway's `GOLDTOWER_*` variables."""

from pydantic import Field

from goldtower_backend.settings import Port, ServiceSettings


class WebSettings(ServiceSettings):
    web_host: str = Field("127.0.0.1", description="The address that the page is served on.")
    web_port: Port = Field(8080, description="The port of the page.")
    metrics_port: Port = Field(9104, description="The port of `/metrics`.")
    game_address: str = Field("127.0.0.1:50051", description="Where the game service listens.")
    web_origin: str = Field(
        "",
        pattern=r"^((?i:https?)://[^/\s]+/?)?$",
        description="The page's public origin, such as `https://play.example.com`. "
        "Needed only behind a proxy that changes the `Host` header.",
    )
    web_trusted_proxies: int = Field(
        0, ge=0, le=9, description="How many proxies before the gateway add to `x-forwarded-for`."
    )
    web_behind_game: bool = Field(
        False, description="Set by `goldtower up`: the game's HTTP port names each caller."
    )
    web_tabs: int = Field(2000, ge=1, description="The most open tabs that one replica serves.")
    web_tabs_per_address: int = Field(100, ge=1, description="The most of them from one address.")
