import pytest
from typer.testing import CliRunner

from goldtower.v1.accounts_pb2 import Player
from goldtower.v1.players_pb2 import RatingLimit, SeatSummary
from goldtower_cli.formatting.narration import Narrator
from goldtower_cli.main import app
from goldtower_cli.terminal.match.menus import MAX_MENU_LENGTH, MenuBuilder
from goldtower_cli.terminal.match.move_shortcuts import find_matching_moves, prepend_default_verb
from goldtower_cli.terminal.match.previews import MovePreviews
from goldtower_cli.terminal.match.social_commands import resolve_phrase
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.board import draw_board
from goldtower_cli.terminal.rendering.clock import (
    FORCED_MOVE_TIME_FRACTION,
    NARRATION_TIME_FRACTION,
    TimeLeft,
)
from goldtower_cli.terminal.rendering.summaries import describe_rating_limit
from goldtower_cli.terminal.session.player_lookup import find_matching_players
from goldtower_cli.terminal.session.saved_players import SavedPlayers
from goldtower_encoding.views import write_view
from goldtower_engine import Game, HouseRules, Item, Move, SeededChance, Terrain, events
from tests.support.positions import (
    GRASS,
    GameFixture,
    build_arrival,
    build_land,
    build_player,
    play_random_game,
)

NAMES = ["You", "ゴールドタワーの名人です", "[red]x", "A very long name indeed (guest)"]
MANY_MELDS_HAND = "F3 W3 E3 F4 F5 F6 W6 E9 A9 N9 N10 N11 A16"


def build_menu(view, names=NAMES):
    previews = MovePreviews(view, names, write_view(view, with_previews=True).legal_moves)
    return MenuBuilder(view, names, previews).build_menu(view.legal)


def list_reachable_moves(menu):
    assert 0 < len(menu) <= MAX_MENU_LENGTH
    for choice in menu:
        yield from (
            [choice.target]
            if isinstance(choice.target, Move)
            else list_reachable_moves(choice.target)
        )


@pytest.mark.parametrize("seed", range(4))
def test_every_position_has_prompt_aligned_board_and_complete_menus(seed):
    for game, move in play_random_game(seed, seats=2 + seed % 3):
        view = game.view(game.to_act)
        ring = draw_board(view, NAMES, width=80)[:12]
        assert {line.cell_len for line in ring} == {79}
        if move:
            assert set(list_reachable_moves(build_menu(view))) == set(view.legal)
            assert view.phase == "start" or guide.format_question(view, NAMES) != "Your turn."


def test_hundreds_of_melds_make_one_short_menu_with_the_strongest_first():
    view = build_arrival(GRASS, hand=MANY_MELDS_HAND, items="wild wild").game.view(0)
    menu = build_menu(view)
    assert len(view.legal) > 200
    assert len(menu) == 7
    assert (menu[0].note, menu[-1].label) == ("run of 6, toll 600", "pass")


@pytest.mark.parametrize("width", [40, 80, 200])
@pytest.mark.parametrize("size", [8, 9, 23, 64])
def test_any_board_shows_each_cell_once(size, width):
    rules = HouseRules(board=(Terrain.TOWER, *[Terrain.TOWN] * (size - 1)))
    view = Game.deal(2, SeededChance(b"seed"), rules).view(0)
    drawn = " ".join(line.plain for line in draw_board(view, NAMES, width))
    assert all(f" {drawn}".count(f" {cell} town") == 1 for cell in range(1, size))


@pytest.mark.parametrize(
    ("user_input", "expected"),
    [
        ("w3 f3", ["claim F3 W3"]),
        ("ｆ３", ["claim F3"]),
        ("f3 w3 *", ["claim F3 W3 *3"]),
        ("f3 *", ["claim *2 F3", "claim F3 *3", "claim F3 *4"]),
        ("pass", ["pass"]),
        ("f9", []),
    ],
)
def test_abbreviated_move_matches_legal_moves(user_input, expected):
    legal = build_arrival(GRASS, hand="F3 W3", items="wild").game.legal_moves()
    assert sorted(map(str, find_matching_moves(user_input, legal))) == expected


def test_item_name_matches_its_use_move():
    legal = GameFixture(build_player(items="nitro one-step")).game.legal_moves()
    assert list(map(str, find_matching_moves("nitro", legal))) == ["use nitro"]
    assert list(map(str, find_matching_moves("p1 one-step", legal))) == ["use one-step p1"]


def test_illegal_cards_get_default_verb():
    legal = build_arrival(GRASS, build_land(1, "E5"), hand="F3 F9").game.legal_moves()
    assert prepend_default_verb("f3", legal) == "attack f3"


def test_every_item_is_explained():
    assert set(guide.ITEM_DESCRIPTIONS) == set(Item)


def test_narration_omits_hidden_information():
    narrator = Narrator(["You", "North"], HouseRules().board, own_seat=0)
    assert narrator.describe_event(events.Drew(1, 2, 1)) == "North drew 2 cards and 1 item."
    assert narrator.describe_event(events.Paid(1, 0, 300)) == "North paid a toll of 300 mos to you."
    assert narrator.describe_event(events.Threw(1)) == "North chose a throw in secret."


@pytest.mark.parametrize(
    ("base", "reserve", "expected", "narration", "forced", "warning"),
    [
        (30, 120, "30 s + 120 s reserve", 3, 15, (30, "Your reserve is running.")),
        (26, 0, "26 s", 0, 11, (16, "10 seconds left!")),
        (0, 100, "100 s reserve", 0, 0, (90, "10 seconds left!")),
        (3, 0, "3 s", 0, 0, None),
    ],
)
def test_pause_budget_is_fraction_of_base_time_and_excludes_reserve(
    base, reserve, expected, narration, forced, warning
):
    time_left = TimeLeft(base, reserve, per_decision=30)
    assert (str(time_left), time_left.get_next_warning()) == (expected, warning)
    assert (
        time_left.compute_pause_budget(NARRATION_TIME_FRACTION),
        time_left.compute_pause_budget(FORCED_MOVE_TIME_FRACTION),
    ) == (narration, forced)


def test_equivalent_addresses_and_names_share_session_file():
    def get_session_file(server, name):
        return SavedPlayers(server).get_guest(name).file

    servers = ["127.0.0.1:7", "localhost:7", "LOCALHOST.:7", "[::1]:7", "dns:///localhost:7"]
    names = ["North", "NORTH", "Ｎｏｒｔｈ", " north "]
    assert len({get_session_file(server, name) for server in servers for name in names}) == 1
    assert (
        get_session_file("localhost:8", "North")
        != get_session_file("localhost:7", "North")
        != get_session_file("localhost:7", "")
    )


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("play --ranked --queue", "choose one of"),
        ("play --ranked --goal-money 9000", "house rules are for"),
        ("play --guided --seats 3", "its own table"),
        ("play --turn-seconds 10", "only --new-room"),
        ("play --room ABCDEF --seats 3", "whoever opens it"),
        ("play --rated", "--rated is for --new-room"),
        ("play --listed --queue", "choose one of"),
        ("play --new-room --rated --goal-money 9000", "the standard rules"),
        ("play --invite A --invite B --seats 2", "too few seats"),
        ("play --invite=", "needs an account's name"),
        ("play --goal-money 0", "goal_money must be"),
        ("play --board tower,moon", "'moon' is not a terrain"),
        *(
            (f"{command} x\udcff", "not text")
            for command in (
                *("play --name", "play --room", "play --server", "watch", "profile", "history"),
                *("play --invite", "challenge", "decline", "block", "unblock", "report name"),
                *("record", "account register", "account sign-in", "account delete --name"),
            )
        ),
    ],
    ids=ascii,
)
def test_invalid_arguments_are_rejected_with_message(arguments, expected_message, tmp_path):
    settings = {"GOLDTOWER_SERVER": f"unix:{tmp_path}/none", "XDG_DATA_HOME": str(tmp_path)}
    result = CliRunner().invoke(app, arguments.split(), env=settings)
    assert (result.exit_code, expected_message in result.output) == (2, True)


def test_each_rating_limit_has_distinct_description():
    limits = [*RatingLimit.values(), 99]  # The last is from a later server.
    none, *reasons = [
        tuple(describe_rating_limit(SeatSummary(rating_limit=each))) for each in limits
    ]
    assert none == ()
    assert len({reason for (reason,) in reasons}) == len(reasons)


@pytest.mark.parametrize(
    ("user_input", "expected"),
    [
        *(
            ("1", "hello"),
            ("１２", "good-game"),
            ("Good game!", "good-game"),
            ("nice", "nice-move"),
        ),
        *(("one-moment", "one-moment"), ("thank you", "thanks"), ("good", ""), ("", ""), ("0", "")),
    ],
)
def test_phrase_is_resolved_by_number_or_prefix(user_input, expected):
    assert resolve_phrase(user_input) == expected


@pytest.mark.parametrize(
    ("user_input", "expected"),
    [("SAM", "a"), ("sam (2) (guest)", "c"), ("sam (", "bc"), ("２", "b"), ("t", "d"), ("x", "")],
)
def test_player_lookup_disambiguates_duplicate_names(user_input, expected):
    names = {"a": "Sam", "b": "Sam", "c": "Sam", "d": "Tom"}
    players = [Player(id=key, name=name, guest=key in "bc") for key, name in names.items()]
    assert "".join(each.id for each in find_matching_players(user_input, players)) == expected
