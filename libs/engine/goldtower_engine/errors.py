"""The exceptions that the engine raises for invalid input."""

from goldtower_engine.messages import MessageTemplate


class GameError(ValueError):
    """Base class for invalid input. The message gives the reason in game terms."""

    @property
    def wording(self) -> str:
        """The original message object, which keeps any template and parameters for translation."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)


class Unreadable(GameError):
    """Text that cannot be parsed as a card, a move or an enum value."""


class IllegalMove(GameError):
    """A move that the rules do not allow now."""


class BadRules(GameError):
    """House rules that are out of range or inconsistent."""


class BadRecord(GameError):
    """A record or a snapshot that is malformed, impossible, or holds an illegal move."""

    # True for an unrecognized format, rule or enum value, which a later release may support.
    has_unknown_value = False

    def __init__(self, place: str, reason: str) -> None:
        super().__init__(
            MessageTemplate("located_error", "{place}: {reason}", place=place, reason=reason)
            if place
            else reason
        )
        self.place = place
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.place, self.reason), vars(self)
