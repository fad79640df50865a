"""Docker detection. If an engine is available, tests run their servers in containers."""

from contextlib import contextmanager
from functools import cache

import docker

from goldtower_cli.stack.settings import load_configured_values


@cache
def is_docker_available():
    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException, OSError:
        return False


@contextmanager
def provide_shared_redis_url():
    """Yield the URL of a Redis for non-destructive tests: configured, a container's, or ""."""
    url = load_configured_values().get("redis_url", "")
    if url or not is_docker_available():
        yield url
        return
    from testcontainers.community.redis import RedisContainer

    with RedisContainer("redis:8") as server:
        yield f"redis://{server.get_container_host_ip()}:{server.get_exposed_port(6379)}"
