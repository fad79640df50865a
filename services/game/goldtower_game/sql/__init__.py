"""Permanent data in SQLite or PostgreSQL: accounts, ratings and finished matches."""
