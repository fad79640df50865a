"""Checking that Redis and SQL are durable, and belong to one installation."""
