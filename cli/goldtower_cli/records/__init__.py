"""Loading and reviewing recorded games, for `replay`, `review` and `verify`."""
