"""Encodes a step as a Redis stream entry, and decodes it from one or from a pub/sub message."""

from typing import Any, NamedTuple

import msgpack


class StoredStep(NamedTuple):
    cursor: str
    record: str  # Its line of the match's record, secrets included.
    state: bytes  # The clock and seat state after the step. Empty in format 1.
    public: bytes  # The step as a spectator is sent it.
    private: dict[int, bytes]  # The same for each seat that saw more.

    def get_view_for(self, seat: int | None) -> bytes:
        return self.public if seat is None else self.private.get(seat, self.public)


def write_entry(step: StoredStep) -> list[Any]:
    named = "cursor", step.cursor, "record", step.record, "state", step.state, "public", step.public
    return [*named, *(part for pair in step.private.items() for part in pair)]


def read_entry(values: list[bytes]) -> StoredStep:
    fields = dict(zip(values[::2], values[1::2], strict=True))
    return StoredStep(
        fields[b"cursor"].decode(),
        fields[b"record"].decode(),
        fields.get(b"state", b""),
        fields[b"public"],
        {int(name): value for name, value in fields.items() if name.isdigit()},
    )


def read_message(message: bytes) -> tuple[str, StoredStep]:
    """Return the previous cursor and the step of a pub/sub message."""
    after, *values = msgpack.unpackb(message, raw=True)
    return after.decode(), read_entry(values)
