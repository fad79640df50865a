"""The worker's `GOLDTOWER_*` variables."""

from pydantic import Field

from goldtower_backend.settings import Port, ServiceSettings


class AiSettings(ServiceSettings):
    metrics_port: Port = Field(9103, description="The port of `/metrics`.")
    game_address: str = Field("127.0.0.1:50051", description="Where the game service is.")
    workers: int = Field(
        2, ge=0, le=256, description="How many quick bots think at once. 0 leaves them to others."
    )
    hard_workers: int = Field(2, ge=0, le=256, description="The same for `hard` bots.")
    hint_workers: int = Field(1, ge=0, le=256, description="The same for hints.")
    review_workers: int = Field(1, ge=0, le=256, description="The same for reviews.")
    think_seconds: float = Field(
        0.5, gt=0, le=5, description="The CPU time of a hint, and of `hard` when it is not hurried."
    )
