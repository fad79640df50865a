"""The errors that services share. A command can import them without the slow settings."""


class StartupError(Exception):
    """A process cannot start, for a reason that its operator can fix."""


class ShuttingDownError(Exception):
    """This process is shutting down."""


class RedisUnavailableError(Exception):
    """Redis is down, stalled or full. The command may still have been executed."""


class RedisFullError(RedisUnavailableError):
    """Redis is at its `maxmemory`. Reads and clean-up scripts still succeed."""
