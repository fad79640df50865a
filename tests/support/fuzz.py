"""Seeded fuzzing: mutated text and bytes, and requests generated from protobuf descriptors."""

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message_factory import GetMessageClass

TEXTS = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "\n",
        "\x1b[2J",
        "\u202e",
        "\ufeff",
        "%s{0}",
        "{lobby}",
        "*",
        "' OR 1",
    ),
    *(
        "ﷺ" * 24,
        "İ",
        "ß",
        "²",
        "٣",
        "ｆ７",
        "😀",
        "e" + "\u0301" * 40,
        "x" * 64,
        "x" * 65,
        "é" * 3000,
    ),
    *("-1", "0", "1e999", "9" * 15, "9" * 40, "@" + "9" * 30, "p-1", "999999999-000000000000"),
    *("999999999_-999999999_f", "null", "[]", "{}", '"', "\\ud800", "NaN", "true", "=7", "*0"),
]
NUMBERS = [0, 1, 2, 3, 4, 5, 8, 17, 100, 101, 5000, 10**9, 2**31 - 1, -1, -(2**31), 2**63 - 1]
_RANGES = {
    Field.CPPTYPE_INT32: range(-(2**31), 2**31),
    Field.CPPTYPE_ENUM: range(-(2**31), 2**31),
    Field.CPPTYPE_UINT32: range(2**32),
    Field.CPPTYPE_INT64: range(-(2**63), 2**63),
    Field.CPPTYPE_UINT64: range(2**64),
}


def mutate_data(data, rng):
    """Return `data` (text or bytes) with 1 to 3 deletions, duplications or insertions."""
    for _ in range(rng.randint(1, 3)):
        index, other_index = (rng.randint(0, len(data)) for _ in range(2))
        fragment = rng.choice(TEXTS)
        if isinstance(data, bytes):
            fragment = rng.choice([fragment.encode(), rng.randbytes(1)])
        piece = rng.choice(
            [fragment, data[:0], data[other_index : other_index + rng.randint(1, 8)]]
        )
        data = data[:index] + piece + data[index + rng.choice([0, 1, 1, 2, 8]) :]
    return data


def generate_message(descriptor, rng, valid_values):
    """Return a random message. `valid_values`, by field name, get it past early validation."""
    fields = {}
    for field in descriptor.fields:
        if rng.random() < (0.9 if field.name in valid_values else 0.6):
            count = rng.choice([1, 1, 2, 3, 8, 70]) if field.is_repeated else 1
            values = [_generate_value(field, rng, valid_values) for _ in range(count)]
            fields[field.name] = values if field.is_repeated else values[0]
    return GetMessageClass(descriptor)(**fields)


def _generate_value(field, rng, valid_values):
    if field.message_type:
        return generate_message(field.message_type, rng, valid_values)
    if field.cpp_type == Field.CPPTYPE_BOOL:
        return rng.random() < 0.5
    if field.cpp_type == Field.CPPTYPE_STRING:
        valid_text = rng.choice(valid_values.get(field.name) or TEXTS)
        return rng.choices(
            [valid_text, mutate_data(valid_text, rng), rng.choice(TEXTS)], [6, 1, 1]
        )[0]
    if field.enum_type and rng.random() < 0.9:
        return rng.choice(field.enum_type.values).number
    return rng.choice([number for number in NUMBERS if number in _RANGES[field.cpp_type]])
