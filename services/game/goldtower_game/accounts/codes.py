"""Codes that people copy by hand: a room's, and an account's recovery code."""

import hashlib
import re
import secrets
import textwrap
from typing import Final

from goldtower_engine.text import extract_link_id, normalize_keyword

RECOVERY_CODE_LENGTH: Final = 20  # 100 bits, so a quick hash is enough.
MAX_INPUT_LENGTH: Final = 64
_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32: no I, L, O or U.
_LOOKALIKES: Final = str.maketrans("ILO", "110")


def generate_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def normalize_code(raw_code: str) -> str:
    """Return the canonical form of a typed code, or of the code at the end of a link."""
    return (
        re.sub("[ -]", "", normalize_keyword(extract_link_id(raw_code)))
        .upper()
        .translate(_LOOKALIKES)
    )


def generate_recovery_code() -> str:
    return "-".join(textwrap.wrap(generate_code(RECOVERY_CODE_LENGTH), 4))


def hash_recovery_code(raw_code: str) -> str:
    return hashlib.sha256(normalize_code(raw_code.strip()[:MAX_INPUT_LENGTH]).encode()).hexdigest()
