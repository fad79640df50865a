import subprocess

from tests.support.commands import GOLDTOWER, build_environment, open_terminal, wait_for_exit_status
from tests.support.machine import PROMPT


def test_new_player_plays_a_full_match_by_menu_number(shared_deployment, tmp_path):
    arguments = "play", "--server", shared_deployment.address, "--pace", 0
    with open_terminal(tmp_path, *arguments) as terminal:
        terminal.expect_exact("You sit down with [Normal bot]")
        terminal.expect("[0-9a-f]{64}")
        seed_hash = terminal.after
        terminal.expect("TOWER")
        while terminal.expect([PROMPT, r"goldtower replay (\S+)\r"]) == 0:
            terminal.sendline("1")
        assert "Game over" in terminal.before
        record = terminal.match[1]
        terminal.expect(rf"goldtower (verify \S+ --hash {seed_hash})\r")
        verify = terminal.match[1].split()
        terminal.expect("Another match")
        terminal.sendline("n")
        assert wait_for_exit_status(terminal) == 0
    assert b"Game over" in subprocess.check_output([GOLDTOWER, "replay", record])
    assert b"Verified" in subprocess.check_output([GOLDTOWER, *verify])


def test_player_gets_input_errors_rejoins_and_resigns(shared_deployment, tmp_path):
    arguments = "play", "--server", shared_deployment.address, "--pace", 0, "--seats", 3
    with open_terminal(tmp_path, *arguments) as terminal:
        for typed, expected in [
            ("pay", "No: you cannot pay now"),
            ("77", "Choose 1 to"),
            ("ITEMS", "god-hand +take a rival's land"),
            ("ｒｏｌｌ", "Which way round"),
        ]:
            terminal.expect(PROMPT)
            terminal.sendline(typed)
            terminal.expect(expected)
        terminal.sendintr()
        assert wait_for_exit_status(terminal) == 0

    elsewhere = shared_deployment.address.replace("127.0.0.1", "LocalHost")
    with open_terminal(tmp_path, "play", "--server", elsewhere, "--pace", 0) as terminal:
        for expected, typed in [
            ("(?s)You rejoin.*Which way round.*> ", "resign"),
            ("Give up this match", "y"),
            ("(?s)You resigned.*Another match", "y"),
            ("(?s)You sit down.*> ", "quit"),
        ]:
            terminal.expect(expected)
            terminal.sendline(typed)
        assert wait_for_exit_status(terminal) == 0


def test_two_terminals_are_paired_by_the_queue(shared_deployment, tmp_path):
    arguments = "play", "--server", shared_deployment.address, "--queue", "--name"
    with open_terminal(tmp_path, *arguments, "[bold]North") as north:
        north.expect("Waiting for players: 1 of 2")
        with open_terminal(tmp_path, *arguments, "南") as south:
            north.expect_exact("You sit down with 南 (guest)")
            south.expect_exact("You sit down with [bold]North (guest)")


def test_moves_are_read_from_a_pipe(shared_deployment, tmp_path):
    command = [GOLDTOWER, "play", "--server", shared_deployment.address, "--pace", "0"]
    command += ["--goal-money", "7000", "--lock", "count"]
    played = subprocess.run(
        command,
        input=b"\xef\xbb\xbfroll\r\ngo ccw\r\n",
        capture_output=True,
        env=build_environment(tmp_path),
    )
    assert played.returncode == 0
    assert b"House rules: the goal is 7000 mos; a locked land" in played.stdout
    assert b"You set off anticlockwise" in played.stdout


def test_japanese_locale_plays_in_japanese(shared_deployment, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    with open_terminal(
        tmp_path, "play", "--server", shared_deployment.address, "--pace", 0
    ) as terminal:
        for expected, typed in [
            ("(?s)ふつうのボット]との対戦です.*塔.*手札：.*> ", "pay"),
            ("(?s)その手は今は使えません.*> ", "ｒｏｌｌ"),
            ("(?s)どちら回り.*> ", "resign"),
            ("投了しますか", "ｙ"),
            ("(?s)ゲーム終了.*もう一度遊びますか", "n"),
        ]:
            terminal.expect(expected)
            terminal.sendline(typed)
        assert wait_for_exit_status(terminal) == 0
