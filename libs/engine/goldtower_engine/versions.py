"""The versions of the rules. Released versions are frozen, so that records still verify."""

from dataclasses import dataclass
from typing import Final

from goldtower_engine.cards import NUMBER_CARDS, Card
from goldtower_engine.items import Item


@dataclass(frozen=True)
class RulesVersion:
    """A rules version's card deck and item deck, in their order before shuffling."""

    cards: tuple[Card, ...]
    items: tuple[Item, ...]


def _build_item_deck(version: int) -> tuple[Item, ...]:
    items = sorted(item for item in Item if item.rule.since <= version)
    return tuple(item for item in items for _ in range(item.rule.copies))


FIRST_VERSION: Final = 1  # Also the default for stored or received data without a version.
NEWEST_VERSION: Final = max(item.rule.since for item in Item)
VERSIONS: Final = {
    version: RulesVersion(NUMBER_CARDS, _build_item_deck(version))
    for version in range(FIRST_VERSION, NEWEST_VERSION + 1)
}
