"""Translatable error messages."""

from typing import Self


class MessageTemplate(str):
    """English text that keeps its stable `id`, its `template` and its `parameters`.

    Translations are keyed by `id`. `make generated` extracts the literal ids and templates.
    """

    id: str
    template: str
    parameters: dict[str, object]

    def __new__(cls, message_id: str, template: str, /, **parameters: object) -> Self:
        message = super().__new__(cls, template.format_map(parameters) if parameters else template)
        message.id, message.template, message.parameters = message_id, template, parameters
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, object]]:
        return (self.id, self.template), self.parameters

    def fill(self, /, **parameters: object) -> Self:
        """Return the same message with values for its parameters."""
        return type(self)(self.id, self.template, **parameters)
