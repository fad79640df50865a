"""The terminal in a Japanese locale. The locale is read on import, so tests use subprocesses."""

import os
import subprocess
import sys
from pathlib import Path
from random import Random
from unicodedata import east_asian_width

import pytest

from goldtower_cli.formatting.display_names import PlayerKind, format_name
from goldtower_cli.formatting.narration import Narrator
from goldtower_cli.terminal.rendering import guide
from goldtower_cli.terminal.rendering.board import draw_board, list_lands
from goldtower_engine import Game, SeededChance
from tests.cli.terminal.test_terminal_parts import build_menu, list_reachable_moves
from tests.support.positions import choose_random_move

ROOT = Path(__file__).parents[2]


def run_python(code, **locale):
    env = {
        name: value for name, value in os.environ.items() if not name.startswith(("LC_", "LANG"))
    }
    env |= locale | {"PYTHONUTF8": "1"}
    return subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT, text=True)


def print_some_games():
    """Print every board between lines of "=", and all other output of two games."""
    names = ["あなた", format_name("ゴールドタワーの名人です", PlayerKind.GUEST), "North", "ﾐﾅﾐ"]
    rng, chance = Random(1), SeededChance(b"seed")
    for seats in (3, 4):
        game = Game.deal(seats, chance)
        narrator = Narrator(names[:seats], game.view(0).rules.board, own_seat=0)
        while game.result is None:
            view = game.view(game.to_act)
            for width in (80, 120):
                print("=", *draw_board(view, names, width)[:12], "=", sep="\n")
            print(guide.format_question(view, names), *list_lands(view, names))
            assert set(list_reachable_moves(build_menu(view, names))) == set(view.legal)
            print(*map(narrator.describe_event, game.play(choose_random_move(game, rng), chance)))


def test_board_is_aligned_and_has_no_ambiguous_width_characters():
    output = run_python(f"import {__name__} as m; m.print_some_games()", LANG="ja_JP.UTF-8")
    boards = output.split("=\n")[1::2]
    assert len(boards) > 100
    for board in boards:
        kinds = [[east_asian_width(each) for each in line] for line in board.splitlines()]
        widths = {sum(2 if kind in ("W", "F") else 1 for kind in line) for line in kinds}
        assert widths in ({79}, {111})
        assert not any("A" in line for line in kinds)
    for term in ("草原", "カタパルト場", "ツーカード", "山札", "ゲーム終了"):
        assert term in output


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "ja"}, "あなた"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "C"}, "You"),
        ({"LANG": "fr_FR.UTF-8"}, "You"),
    ],
)
def test_language_follows_locale(locale, expected):
    assert (
        run_python(
            "from goldtower_cli.runtime.localization import tr; print(tr('you'))", **locale
        ).strip()
        == expected
    )
