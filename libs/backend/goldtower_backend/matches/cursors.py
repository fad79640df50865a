"""A cursor identifies one step of one history: a sequence number and a random suffix.

Redis can lose its newest writes, and sequence numbers are then reused. The suffix distinguishes
a client's step from a later step with the same number.
"""

import os
import re
from typing import Final

_CURSOR: Final = re.compile(r"([1-9][0-9]{0,8})-[0-9a-f]{12}")


def generate_cursor(seq: int) -> str:
    return f"{seq}-{os.urandom(6).hex()}"


def parse_seq(cursor: str) -> int | None:
    parts = _CURSOR.fullmatch(cursor)
    return int(parts[1]) if parts else None
