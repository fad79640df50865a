"""Finding a match: the lobby, queues, rooms and offers."""
