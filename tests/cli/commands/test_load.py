import asyncio
import json

from goldtower_cli.load.load_statistics import LoadStatistics
from goldtower_cli.stack.ports import reserve_free_ports
from tests.support.commands import open_terminal, run_cli, wait_for_exit_status


def run_load(deployment, game, *arguments):
    return asyncio.to_thread(
        run_cli, deployment.directory, "load", "--server", game.address, *arguments
    )


async def test_load_reports_stored_moves_and_errors(isolated_deployment):
    game = await isolated_deployment.start_game(
        unlimited_networks="none", sign_ups_per_hour=1 + 3 * 2 + 1
    )
    played = await run_load(isolated_deployment, game, "--matches", 3, "--at-once", 2, "--json")
    results = json.loads(played.stdout)
    assert (played.returncode, results["matches"], results["errors"]) == (0, 3, 0)
    assert results["moves"] == game.read_metric("goldtower_steps_total", cause="move")
    assert results["moves_per_second"] > 0
    assert 0 < results["p50_ms"] <= results["p99_ms"]

    refused = await run_load(isolated_deployment, game, "--matches", 2)
    assert refused.returncode == 1
    assert "Errors: 2." in refused.stdout
    assert "limited to 8 an hour" in refused.stdout


def test_ctrl_c_prints_partial_results(shared_deployment, tmp_path):
    arguments = "load", "--server", shared_deployment.address, "--matches", 2, "--think", 0.2
    with open_terminal(tmp_path, *arguments, term="xterm") as terminal:
        terminal.expect(r"0 of 2 matches, [1-9]\d* moves")
        terminal.sendintr()
        terminal.expect(r"(?s)Matches: 0\. Moves: [1-9].*p99.*Errors: 0\.")
        assert wait_for_exit_status(terminal) == 1


def test_load_reports_an_unreachable_server_once(tmp_path):
    result = run_cli(tmp_path, "load", "--server", f"127.0.0.1:{reserve_free_ports(1)[0]}")
    assert (result.returncode, result.stderr.count("no goldtower server answers")) == (1, 1)


def test_percentiles_use_the_nearest_rank():
    tally = LoadStatistics()
    assert (tally.compute_percentile_ms(50), tally.moves_per_second) == (None, 0)
    for milliseconds in range(200, 0, -1):
        tally.record_move(milliseconds / 1000)
    assert [tally.compute_percentile_ms(percent) for percent in (50, 99, 100)] == [100, 198, 200]
