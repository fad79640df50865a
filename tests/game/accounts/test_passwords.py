import argon2

from goldtower_game.accounts.passwords import Passwords
from tests.support.password_hashing import REAL_DEFAULTS


async def test_password_hash_is_argon2id_with_64_mib_and_three_passes(monkeypatch):
    monkeypatch.setattr(argon2.PasswordHasher.__init__, "__defaults__", REAL_DEFAULTS)
    password_hash = await Passwords(access=None).hash("correct horse", "192.0.2.1")
    assert password_hash.startswith("$argon2id$v=19$m=65536,t=3,p=1$")
