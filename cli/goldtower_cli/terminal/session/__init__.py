"""Connecting as a saved player, and the state and lookups that the screens share."""
