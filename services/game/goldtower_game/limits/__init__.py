"""Rate limits and quotas for each player and address. See docs/clients/limits.md."""
