"""Cheap Argon2 hashes for the services under test. A real one takes 64 MiB and 0.2 CPU-seconds.

`tests/game/accounts/test_passwords.py` checks the real cost.
"""

import argon2

REAL_DEFAULTS = argon2.PasswordHasher.__init__.__defaults__


def use_cheap_password_hashes():
    """Set the default `time_cost` and `memory_cost` to their minimums, in this process."""
    argon2.PasswordHasher.__init__.__defaults__ = (1, 32, *REAL_DEFAULTS[2:])
