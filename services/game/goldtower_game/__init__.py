"""The game service: the gRPC API, the clocks and the sweeper. Not a public API."""
