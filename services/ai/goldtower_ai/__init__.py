"""The bots, and the Celery worker that plays their turns. Not a public API."""
