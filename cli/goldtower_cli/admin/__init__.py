"""The operator's commands on Redis and SQL."""
