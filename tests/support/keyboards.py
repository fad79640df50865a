"""Converts ASCII to the full-width forms that Japanese input methods produce."""


def to_full_width(text):
    return "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)
