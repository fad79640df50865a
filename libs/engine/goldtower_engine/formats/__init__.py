"""JSON serialization of house rules, positions and snapshots."""
