"""The Redis client layer: connections, scripts, pipelining and pub/sub."""
