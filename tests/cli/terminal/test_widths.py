"""Multi-line messages fit a terminal of 80 columns."""

import pytest
from rich.cells import cell_len

from goldtower_cli.terminal.console.screen import Screen
from goldtower_i18n import LANGUAGES, load_catalogue
from tests.support.commands import run_cli


@pytest.mark.parametrize("language", LANGUAGES)
def test_multiline_messages_fit_80_columns(language):
    texts = [text for text in load_catalogue(language, "terminal").values() if "\n" in text]
    assert [line for text in texts for line in text.splitlines() if cell_len(line) >= 80] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_rules_fit_one_screen_without_wrapping(language, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", f"{language}.UTF-8")
    lines = run_cli(tmp_path, "rules").stdout.splitlines()
    assert lines == load_catalogue(language, "terminal")["guide.rules"].splitlines()
    assert len(lines) < 24


def test_a_long_note_wraps_beside_its_label(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    Screen().print_with_label("  1  use  ", "あ" * 15)
    assert capsys.readouterr().out.splitlines() == ["  1  use  " + "あ" * 10, " " * 10 + "あ" * 5]
