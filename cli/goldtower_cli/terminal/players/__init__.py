"""The commands for accounts, profiles, match lists and opponents."""
