"""The use cases of `goldtower admin`."""
