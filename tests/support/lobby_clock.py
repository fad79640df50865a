"""A clock that a test moves forward, for the lobby and the inboxes of in-process services."""

import hashlib

from goldtower_backend.redis.store import Script

REDIS_TIME = "time[1] * 1000 + math.floor(time[2] / 1000)"
SHIFTED_PACKAGES = ("goldtower_backend.lobby", "goldtower_backend.notices")


class LobbyClock:
    """Adds an offset to Redis's time in the scripts that are loaded after it is created."""

    def __init__(self, deployment, monkeypatch):
        self._redis, self._key = deployment.redis, f"{deployment.namespace}:{{lobby}}:test-offset"
        load_script = Script.__init__

        def load_shifted_script(script, store, package, name, flags=""):
            load_script(script, store, package, name, flags)
            if package in SHIFTED_PACKAGES:
                assert REDIS_TIME in script._source
                shifted = f"{REDIS_TIME} + (redis.call('GET', '{self._key}') or 0)"
                script._source = script._source.replace(REDIS_TIME, shifted)
                script._digest = hashlib.sha1(script._source.encode()).hexdigest()

        monkeypatch.setattr(Script, "__init__", load_shifted_script)

    def advance(self, seconds):
        self._redis.incrby(self._key, seconds * 1000)
