"""The load generator: scripted players and their statistics."""
