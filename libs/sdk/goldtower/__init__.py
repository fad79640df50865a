"""Code generated from the definitions in `proto/`."""
