"""JSON serialization and validation of a position."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Final

from goldtower_engine.board import LANDMARKS, Direction, Terrain
from goldtower_engine.cards import BLANK_WILD, Card, sort_cards
from goldtower_engine.formats.document import JsonNode
from goldtower_engine.house_rules import MAX_MONEY, TABLE_SIZES, HouseRules
from goldtower_engine.items import Item
from goldtower_engine.lands import Land
from goldtower_engine.melds import Meld, MeldKind
from goldtower_engine.messages import MessageTemplate
from goldtower_engine.state import Player, State
from goldtower_engine.versions import VERSIONS

_CASH_RANGE: Final = range(2 * MAX_MONEY + 1)  # Cash can exceed the goal.


def write_position(state: State) -> dict[str, Any]:
    return {
        "turn": state.turn,
        "blessed": state.blessed,
        "deck": write_strings(state.deck),
        "item_deck": write_strings(state.item_deck),
        "players": [_write_player(player) for player in state.players],
        "lands": {str(cell): _write_land(state.lands[cell]) for cell in sorted(state.lands)},
    }


def write_strings(values: Iterable[Card | Item]) -> list[str]:
    return [value.text if isinstance(value, Card) else str(value) for value in values]


def _write_player(player: Player) -> dict[str, Any]:
    return {
        "money": player.money,
        "cell": player.cell,
        "direction": str(player.direction) if player.direction else None,
        "hand": write_strings(player.hand),
        "items": write_strings(player.items),
        "catapult": player.catapult.text if player.catapult else None,
        "effects": write_strings(sorted(player.effects)),
    }


def _write_land(land: Land) -> dict[str, Any]:
    return {
        "owner": land.owner,
        "meld": write_strings(land.meld.cards),
        "buried": write_strings(sort_cards(land.buried)),
        "lock": str(land.lock) if land.lock else None,
    }


def read_position(node: JsonNode, rules: HouseRules) -> State:
    return _PositionReader(rules).read(node)


class _PositionReader:
    """Parses a position, tracking each card's JSON path to report both paths of a duplicate."""

    def __init__(self, rules: HouseRules) -> None:
        self._rules = rules
        self._cells = range(len(rules.board))
        self._card_paths: dict[Card, str] = {}
        self._item_counts: Counter[Item] = Counter()

    def read(self, node: JsonNode) -> State:
        players = node["players"].read_list()
        if len(players) not in TABLE_SIZES:
            raise node["players"].build_error(
                MessageTemplate(
                    "player_count_range",
                    "a game has 2 to 4 players, not {count}",
                    count=len(players),
                )
            )
        seats = range(len(players))
        turn = node["turn"].read_int(seats)
        state = State(
            self._rules,
            deck=[self._read_number_card(card) for card in node["deck"].read_list()],
            item_deck=[self._read_counted_item(item) for item in node["item_deck"].read_list()],
            players=[self._read_player(player) for player in players],
        )
        state.blessed = node["blessed"].read_optional(lambda cell: cell.read_int(self._cells))
        state.turn = state.to_act = turn
        for key, land in node["lands"].read_fields().items():
            cell = JsonNode(key, land.path).read_int(self._cells)
            if cell in state.lands:
                raise land.build_error(
                    MessageTemplate("cell_repeated", "cell {cell} appears twice", cell=cell)
                )
            state.lands[cell] = self._read_land(land, state.get_terrain(cell), seats)
        if state.blessed is not None and state.blessed not in state.lands:
            raise node["blessed"].build_error(
                MessageTemplate("blessing_unclaimed_land", "only a claimed land can be blessed")
            )
        return state

    def _read_player(self, node: JsonNode) -> Player:
        player = Player(
            node["money"].read_int(_CASH_RANGE),
            sorted(self._read_number_card(card) for card in node["hand"].read_list()),
            sorted(self._read_counted_item(item) for item in node["items"].read_list()),
        )
        player.cell = node["cell"].read_int(self._cells)
        player.direction = node["direction"].read_optional(_read_direction)
        player.catapult = node["catapult"].read_optional(self._read_face_up_card)
        player.effects = _read_effects(node["effects"], self._rules)
        return player

    def _read_land(self, node: JsonNode, terrain: Terrain, seats: range) -> Land:
        if terrain in LANDMARKS:
            raise node.build_error(
                MessageTemplate(
                    "landmark_owned",
                    "the {terrain} is a landmark, which nobody can own",
                    terrain=terrain,
                )
            )
        cards = [self._read_face_up_card(card) for card in node["meld"].read_list()]
        land = Land(
            owner=node["owner"].read_int(seats),
            meld=node["meld"].call_with_path(lambda: Meld.of(cards)),
            lock=node.get("lock").read_optional(
                lambda lock: lock.read_enum(
                    MeldKind, MessageTemplate("noun_meld_kind", "a kind of meld")
                )
            ),
            buried=tuple([self._read_buried_card(card) for card in node["buried"].read_list()]),
        )
        if terrain is Terrain.LOCKED and land.lock is None:
            raise node.get("lock").build_error(
                MessageTemplate(
                    "lock_missing", "a claimed locked land needs the kind of its first meld"
                )
            )
        if terrain is not Terrain.LOCKED and land.lock is not None:
            raise node["lock"].build_error(
                MessageTemplate(
                    "lock_on_unlocked_land",
                    "this cell is a {terrain} land, which has no lock",
                    terrain=terrain,
                )
            )
        may_be_a_shot = land.meld.kind is MeldKind.SINGLE
        if not may_be_a_shot and not land.accepts_meld(land.meld, self._rules.lock):
            raise node["meld"].build_error(
                MessageTemplate(
                    "meld_violates_lock",
                    "a {kind} cannot lie on a {lock} lock",
                    kind=land.meld.kind,
                    lock=land.lock,
                )
            )
        return land

    def _read_number_card(self, node: JsonNode) -> Card:
        if node.read_card().is_wild:
            raise node.build_error(
                MessageTemplate("wild_among_cards", 'a wild is kept among the items, as "wild"')
            )
        return self._read_unique_card(node)

    def _read_face_up_card(self, node: JsonNode) -> Card:
        if node.read_card() == BLANK_WILD:
            raise node.build_error(
                MessageTemplate(
                    "face_up_wild_needs_number", "a face-up wild needs its number, as in *7"
                )
            )
        return self._read_unique_card(node)

    def _read_buried_card(self, node: JsonNode) -> Card:
        if node.read_card() != node.read_card().face_down:
            raise node.build_error(
                MessageTemplate("buried_wild_has_number", "a buried wild has no number: write *")
            )
        return self._read_unique_card(node)

    def _read_unique_card(self, node: JsonNode) -> Card:
        card = node.read_card()
        if card.is_wild:
            self._count_item(node, Item.WILD)
        elif self._card_paths.setdefault(card, node.path) != node.path:
            first = self._card_paths[card]
            raise node.build_error(
                MessageTemplate(
                    "card_duplicated",
                    "{card} appears twice: it is also at {place}",
                    card=card,
                    place=first,
                )
            )
        return card

    def _read_counted_item(self, node: JsonNode) -> Item:
        item = read_item(node, self._rules)
        self._count_item(node, item)
        return item

    def _count_item(self, node: JsonNode, item: Item) -> None:
        self._item_counts[item] += 1
        if self._item_counts[item] > (max_count := item.rule.copies):
            raise node.build_error(
                MessageTemplate(
                    "item_count_exceeded",
                    "one {item} too many: the game has only {maximum}",
                    item=item,
                    maximum=max_count,
                )
            )


def read_item(node: JsonNode, rules: HouseRules) -> Item:
    item = node.read_enum(Item, MessageTemplate("noun_item", "an item"))
    if item not in VERSIONS[rules.version].items:
        template = MessageTemplate(
            "item_not_in_version", "version {version} of the rules has no {item}"
        )
        raise node.build_error(template.fill(version=rules.version, item=item))
    return item


def _read_direction(node: JsonNode) -> Direction:
    return node.read_enum(Direction, MessageTemplate("noun_direction", "a direction"))


def _read_effects(node: JsonNode, rules: HouseRules) -> set[Item]:
    effects: set[Item] = set()
    for name in node.read_list():
        effect = read_item(name, rules)
        if not effect.rule.duration:
            raise name.build_error(
                MessageTemplate("item_has_no_effect", "{item} gives no lasting effect", item=effect)
            )
        if effect in effects:
            raise name.build_error(
                MessageTemplate(
                    "item_does_not_stack", "{item} does not stack with itself", item=effect
                )
            )
        effects.add(effect)
    return effects
