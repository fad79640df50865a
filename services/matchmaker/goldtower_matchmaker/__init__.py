"""The matchmaker: groups queued tickets into tables and claims them. Not a public API."""
