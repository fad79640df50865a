"""Shared command-line flags, and localized help and usage errors."""
