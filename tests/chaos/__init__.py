"""Chaos tests: play matches under injected faults, and compare client history with storage."""
