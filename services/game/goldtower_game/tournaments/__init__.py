"""Tournaments: Swiss rounds at tables of two to four."""
