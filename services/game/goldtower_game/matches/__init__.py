"""Live matches: state, step log, clocks, views and streams."""
