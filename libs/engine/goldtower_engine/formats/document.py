"""Lenient JSON parsing, with typed accessors whose errors include the value's JSON path."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any, Final

from goldtower_engine.cards import Card, parse_card
from goldtower_engine.errors import BadRecord, GameError, IllegalMove
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.text import fold_text, normalize_text, parse_enum, quote_text

MAX_RECORD_BYTES: Final = 1024 * 1024  # Bytes.
MAX_RECORD_DEPTH: Final = 100  # Nesting levels. Generated records use five.


class _ParsedObject(dict[str, Any]):
    """A parsed JSON object that records duplicate keys, which a plain dict would drop."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeated = list(Counter(key for key, _ in pairs) - Counter(self.keys()))


class JsonNode:
    """A JSON value and its path in the document, such as `position.players[1].hand`."""

    def __init__(self, value: object, path: str = "") -> None:
        self.value = value
        self.path = path

    def build_error(self, reason: str, *, is_unknown: bool = False) -> BadRecord:
        error = BadRecord(self.path, reason)
        error.has_unknown_value = is_unknown
        return error

    def read_fields(self) -> dict[str, JsonNode]:
        """Return an object's fields by lower-case key. Raises `BadRecord` for a duplicate key."""
        if not isinstance(self.value, dict):
            raise self._build_type_error(MessageTemplate("type_object", "an object in { }"))
        keys = [*self.value, *getattr(self.value, "repeated", ())]
        if len(fields := {fold_text(key): key for key in keys}) < len(keys):
            ((twice, _),) = Counter(map(fold_text, keys)).most_common(1)
            raise self.build_error(
                MessageTemplate(
                    "key_repeated", "the key {key} appears twice", key=quote_text(twice)
                )
            )
        return {name: self._build_child(name, self.value[key]) for name, key in fields.items()}

    def __getitem__(self, key: str) -> JsonNode:
        if isinstance(self.value, dict) and key in self.value and self._is_plain:
            return self._build_child(key, self.value[key])
        if key not in (fields := self.read_fields()):
            raise self.build_error(
                MessageTemplate("key_missing", "the key {key} is missing", key=quote_text(key))
            )
        return fields[key]

    def get(self, key: str) -> JsonNode:
        """Return the optional field `key`, or a null node if it is absent."""
        return self.read_fields().get(key) or self._build_child(key, None)

    @property
    def _is_plain(self) -> bool:
        """Whether the value was built in code rather than parsed, so its keys need no folding."""
        return not isinstance(self.value, _ParsedObject)

    def read_list(self) -> list[JsonNode]:
        if not isinstance(self.value, list):
            raise self._build_type_error(MessageTemplate("type_list", "a list in [ ]"))
        return [JsonNode(value, f"{self.path}[{index}]") for index, value in enumerate(self.value)]

    def read_optional[T](self, read: Callable[[JsonNode], T]) -> T | None:
        return None if self.value is None else read(self)

    def read_string(self) -> str:
        if not isinstance(self.value, str):
            raise self._build_type_error(MessageTemplate("type_string", "text in quotes"))
        return self.value

    def read_bool(self) -> bool:
        if not isinstance(self.value, bool):
            raise self._build_type_error(MessageTemplate("type_boolean", "true or false"))
        return self.value

    def read_int(self, allowed: range) -> int:
        value = self.value
        # A full-width number is valid in JSON only as a string.
        if isinstance(value, str) and len(value) < 20 and fold_text(value).isdecimal():
            value = int(fold_text(value))
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool) or not isinstance(value, int) or value not in allowed:
            raise self._build_type_error(
                MessageTemplate(
                    "type_integer",
                    "a whole number from {minimum} to {maximum}",
                    minimum=allowed[0],
                    maximum=allowed[-1],
                )
            )
        return value

    def read_enum[Word: StrEnum](self, enum_type: type[Word], noun: str) -> Word:
        text = self.read_string()
        return self.call_with_path(lambda: parse_enum(enum_type, text, noun))

    def read_card(self) -> Card:
        text = self.read_string()
        return self.call_with_path(lambda: parse_card(text))

    def call_with_path[T](self, build: Callable[[], T]) -> T:
        """Call `build`, and convert any `GameError` to a `BadRecord` with this node's path."""
        try:
            return build()
        except BadRecord:
            raise
        except GameError as error:
            raise self.build_error(
                error.wording, is_unknown=not isinstance(error, IllegalMove)
            ) from None

    def _build_child(self, key: str, value: object) -> JsonNode:
        name = key if key.isprintable() and len(key) < 30 else quote_text(key)
        return JsonNode(value, f"{self.path}.{name}" if self.path else name)

    def _build_type_error(self, expected: str) -> BadRecord:
        if isinstance(self.value, dict | list):
            found: str = (
                MessageTemplate("noun_object", "an object")
                if isinstance(self.value, dict)
                else MessageTemplate("noun_list", "a list")
            )
        else:
            found = quote_text(
                self.value if isinstance(self.value, str) else json.dumps(self.value)
            )
        return self.build_error(
            MessageTemplate(
                "type_mismatch", "expected {what}, found {found}", what=expected, found=found
            )
        )


def read_document(data: bytes | str) -> JsonNode:
    """Parse JSON in any common encoding."""
    if len(data) > MAX_RECORD_BYTES:
        raise BadRecord(
            "",
            MessageTemplate(
                "record_too_large", "a record has at most {maximum} bytes", maximum=MAX_RECORD_BYTES
            ),
        )
    text = (data if isinstance(data, str) else _decode_text(data)).lstrip("\ufeff")
    if not text.strip():
        raise BadRecord("", MessageTemplate("file_empty", "the file is empty"))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    parse_errors = []
    for variant in _generate_variants(text):
        try:
            value = json.loads(variant, object_pairs_hook=_ParsedObject, strict=False)
        except json.JSONDecodeError as error:
            parse_errors.append(error)
        except RecursionError:
            raise _build_depth_error() from None
        except ValueError:
            raise BadRecord(
                "",
                MessageTemplate(
                    "json_number_too_long", "the JSON holds a number with too many digits"
                ),
            ) from None
        else:
            _check_depth(value)
            return JsonNode(value)
    furthest_error = max(parse_errors, key=lambda error: (error.lineno, error.colno))
    location = MessageTemplate(
        "text_position",
        "line {line}, column {column}",
        line=furthest_error.lineno,
        column=furthest_error.colno,
    )
    raise BadRecord(
        location,
        MessageTemplate("json_invalid", "this is not JSON ({detail})", detail=furthest_error.msg),
    )


def _generate_variants(text: str) -> Iterator[str]:
    yield text
    # The JSON syntax itself may be typed in capitals, full-width or with curly quotes.
    yield normalize_text(text).lower().replace("“", '"').replace("”", '"')


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_RECORD_DEPTH):
        containers = [each for each in level if isinstance(each, dict | list)]
        level = [
            v for each in containers for v in (each.values() if isinstance(each, dict) else each)
        ]
    if any(isinstance(each, dict | list) for each in level):
        raise _build_depth_error()


def _build_depth_error() -> BadRecord:
    return BadRecord(
        "",
        MessageTemplate(
            "json_too_deep",
            "the JSON is nested too deeply: at most {maximum} levels",
            maximum=MAX_RECORD_DEPTH,
        ),
    )


def _decode_text(data: bytes) -> str:
    # With no BOM, `json.detect_encoding` needs the first character to be ASCII.
    wide = [name for name in ("utf-16-le", "utf-16-be") if data.startswith("｛".encode(name))]
    detected = wide[0] if wide else json.detect_encoding(data)
    # Japanese editors on Windows still save Shift JIS.
    for encoding in (detected, "cp932", "cp1252") if detected == "utf-8" else (detected,):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise BadRecord(
        "", MessageTemplate("file_encoding", "the file is not text in UTF-8, UTF-16 or Shift JIS")
    )
