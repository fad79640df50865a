"""Finished matches: storing them in SQL, and reading them back."""
