"""The terminal's descriptions of moves and results."""

import pytest

from goldtower.v1 import matches_pb2 as pb
from goldtower_cli.formatting.standings import format_deck_warning, format_final_standings
from goldtower_cli.terminal.console.screen import Screen
from goldtower_cli.terminal.match.absences import AbsenceTracker
from goldtower_cli.terminal.match.display import MatchDisplay
from goldtower_cli.terminal.match.previews import MovePreviews
from goldtower_cli.terminal.rendering import guide
from goldtower_encoding.views import write_view
from tests.support.positions import GRASS, GameFixture, build_arrival, build_land, build_player

NAMES = ["North", "South"]


def describe_legal_moves(table, with_previews=True):
    view = table.game.view(table.game.to_act)
    previews = MovePreviews(view, NAMES, write_view(view, with_previews).legal_moves)
    return {str(move): previews.describe(move) for move in view.legal}


def create_toll_table(**kwargs):
    return build_arrival(GRASS, build_land(1, "E1 A1"), hand="F9 W9", **kwargs)


def create_table_with_items(items, **kwargs):
    lands = {GRASS: build_land(1, "E1 A1"), 4: build_land(0, "N5")}
    return GameFixture(
        build_player(items=items, **kwargs), build_player("F2 F3", catapult="W4"), lands=lands
    )


@pytest.mark.parametrize(
    ("table", "move", "expected"),
    [
        (create_toll_table(), "pay", "pay 200 mos to South"),
        (create_toll_table(effects="toll-dodge"), "pay", "free, thanks to toll-dodge"),
        (create_toll_table(), "attack F9 W9", "pair, if you win, @2 is yours with toll 400"),
        (create_toll_table().play("attack F9 W9"), "yield", "lose @2 to North, toll 200 → 400"),
        (build_arrival(GRASS, hand="F9 W9"), "claim F9 W9", "pair, toll 200"),
        (build_arrival(GRASS, build_land(0, "E5"), hand="F1"), "tuck F1", "toll 100 → 200"),
        (
            create_table_with_items("god-hand"),
            "use god-hand @2",
            "take South's land (E1 A1), toll 200",
        ),
        (
            create_table_with_items("janken"),
            "use janken @2",
            "play for South's land (E1 A1), toll 200",
        ),
        (create_table_with_items("blessing"), "use blessing @4", "your land (N5), toll 100 → 800"),
        (
            create_table_with_items("hacking"),
            "use hacking p1 @2",
            "shoot W4 at South's land (E1 A1), toll 200 → 300",
        ),
        (create_table_with_items("magic-hand"), "use magic-hand p1", "take 1 card from South"),
        (create_table_with_items("one-step"), "use one-step p1", "on South, now at @0"),
        (
            create_table_with_items("nitro", effects="nitro"),
            "use nitro",
            "wasted: it would change nothing",
        ),
        (
            create_table_with_items("snack", money=4800),
            "use snack",
            "get 300 mos + 3 cards, ends the match with you 1st",
        ),
        (create_table_with_items(""), "roll", "to @1–@6, toll 200 at @2"),
        (
            create_table_with_items("", money=4900, cell=13),
            "roll",
            "to @14–@19, 67% to end the match",
        ),
        (
            create_table_with_items("", direction=None).play("roll =2"),
            "go cw",
            "clockwise, to @2 (grassland), toll 200",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_preview_describes_move_effect(table, move, expected):
    assert describe_legal_moves(table)[move] == expected


def test_description_omits_effects_without_previews():
    assert describe_legal_moves(create_toll_table(), with_previews=False) == {
        "pay": "",
        "attack F9 W9": "pair",
    }


def test_janken_defender_prompt_includes_stake():
    game = create_table_with_items("janken").play("use janken @2", "throw rock").game
    assert "Lose, and North takes your @2 (E1 A1, toll 200)" in guide.format_question(
        game.view(1), NAMES
    )


def test_hint_includes_move_preview(capsys):
    game = write_view(create_toll_table().game.view(0), with_previews=True)
    view = pb.View(game=game, seats=[{"name": name, "player": {"id": name}} for name in NAMES])
    MatchDisplay(Screen(), view).print_hints([pb.Hint(move=game.legal_moves[0], chance=0.5)])
    assert "50%   pay  pay 200 mos to South" in capsys.readouterr().out


def test_every_lesson_has_distinct_text():
    assert len({guide.format_lesson(pb.Guidance(lesson=each)) for each in pb.Lesson.values()}) == 10


def test_standings_show_score_breakdown_and_explain_resignation_order():
    view = create_table_with_items("", money=3000).play("resign p0").game.view(None)
    assert format_final_standings(view, NAMES) == [
        "  1st  South: 2100 = 2000 cash + 100 for 1 land",
        "  2nd  North: 3100 = 3000 cash + 100 for 1 land, resigned",
        "  Whoever leaves is placed below all who stayed longer, whatever the scores.",
    ]


def test_low_deck_shows_warning_and_scores():
    assert not format_deck_warning(GameFixture().game.view(0), NAMES)
    view = GameFixture(lands={GRASS: build_land(1, "E1")}, deck="F1 F2").game.view(0)
    warning, scores = format_deck_warning(view, NAMES)
    assert (warning[:16], scores) == ("2 cards are left", "Scores now: North 2000, South 2100")


def test_absence_change_is_reported_once_with_remaining_time():
    absences = AbsenceTracker(NAMES, own_seat=0)

    def describe_changes(to_act=0, **rival):
        view = pb.View(
            seats=[{}, rival | {"reserve": {"seconds": 120}}],
            clock={"per_decision": {"seconds": 30}},
            decision={"seat": to_act, "time_left": {"seconds": 45}},
        )
        return "".join(absences.describe_changes(view))

    assert "will have 150 s for their next move" in describe_changes(disconnected=True)
    assert describe_changes(disconnected=True) == ""
    assert "has 45 s left" in describe_changes(1, disconnected=True)
    assert describe_changes() == "South is connected again."
    assert "unless back within 110 s" in describe_changes(away=True, seat_kept_for={"seconds": 110})
