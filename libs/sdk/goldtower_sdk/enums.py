"""Conversion between engine enums and proto enums, matched by member name."""

from collections.abc import Callable
from enum import Enum
from typing import Final

import goldtower_engine as engine
from goldtower.v1 import game_pb2 as pb
from goldtower_engine.messages import MessageTemplate


class EnumCodec[Member: Enum, Number: int]:
    def __init__(self, members: type[Member], number_of: Callable[[str], Number], prefix: str):
        self._noun = prefix.lower()
        self._unspecified = number_of(f"{prefix}_UNSPECIFIED")
        self._numbers = {
            member: number_of(f"{prefix}_{member.name}")
            for member in members
            if member is not engine.Verb.RESIGN  # Resigning is a separate RPC.
        }
        self._members: dict[int, Member] = {n: member for member, n in self._numbers.items()}

    @property
    def members(self) -> list[Member]:
        return list(self._numbers)

    def write(self, member: Member | None) -> Number:
        return self._unspecified if member is None else self._numbers[member]

    def read(self, number: int) -> Member:
        if number not in self._members:
            raise engine.Unreadable(
                MessageTemplate(
                    "enum_value_unknown",
                    "{field} has the unknown enum value {number}",
                    number=number,
                    field=self._noun,
                )
            )
        return self._members[number]

    def read_optional(self, number: int) -> Member | None:
        return self.read(number) if number else None


DIRECTION: Final = EnumCodec(engine.Direction, pb.Direction.Value, "DIRECTION")
ELEMENT: Final = EnumCodec(engine.Element, pb.Element.Value, "ELEMENT")
ENDING: Final = EnumCodec(engine.Ending, pb.Ending.Value, "ENDING")
ITEM: Final = EnumCodec(engine.Item, pb.Item.Value, "ITEM")
LOCK_RULE: Final = EnumCodec(engine.LockRule, pb.LockRule.Value, "LOCK_RULE")
MELD_KIND: Final = EnumCodec(engine.MeldKind, pb.MeldKind.Value, "MELD_KIND")
PHASE: Final = EnumCodec(engine.Phase, pb.Phase.Value, "PHASE")
TERRAIN: Final = EnumCodec(engine.Terrain, pb.Terrain.Value, "TERRAIN")
THROW: Final = EnumCodec(engine.Throw, pb.Throw.Value, "THROW")
VERB: Final = EnumCodec(engine.Verb, pb.Verb.Value, "VERB")
