import asyncio
import json
import math
import re
import subprocess
import urllib.parse
import urllib.request
from pathlib import Path

import psutil
import yaml

from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import reserve_free_ports
from tests.support.commands import open_terminal, run_cli
from tests.support.load import run_background_players
from tests.support.players import PASSWORD, play_to_end, register_client, start_match_for
from tests.support.programs import find_program
from tests.support.tasks import start_match_with_bot_to_act
from tests.support.waiting import wait_until

MONITORING = Path(__file__).parents[2] / "deploy" / "monitoring"
RULES = yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((MONITORING / "dashboard.json").read_text())["panels"]
QUERIES = [
    target["expr"].replace("$__rate_interval", "5m")
    for panel in PANELS
    for target in panel.get("targets", [])
]
ONE_PROCESS = {"workers": 1, "hard_workers": 0, "hint_workers": 0}


class Prometheus:
    def __init__(self, program, directory, services):
        (self.port,) = reserve_free_ports(1)
        targets = [f"127.0.0.1:{service.metrics_port}" for service in services]
        # The rule tests check how long each alert waits. Here that would only be idle time.
        rules = (MONITORING / "alerts.yml").read_text().replace("for: 20s", "for: 2s")
        (directory / "alerts.yml").write_text(rules)
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(directory / "alerts.yml")],
            "scrape_configs": [{"job_name": "any", "static_configs": [{"targets": targets}]}],
        }
        (directory / "prometheus.yml").write_text(yaml.safe_dump(config))
        command = [str(program), f"--config.file={directory}/prometheus.yml"]
        command += [
            "--scrape.discovery-reload-interval=100ms",
            f"--storage.tsdb.path={directory}/tsdb",
            f"--web.listen-address=127.0.0.1:{self.port}",
        ]
        self.child = ChildProcess(
            "prometheus", command, directory / "prometheus.log", self._is_ready
        )

    def query(self, expression):
        url = f"http://127.0.0.1:{self.port}/api/v1/query?query={urllib.parse.quote(expression)}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
            return json.load(reply)["data"]["result"]

    def has_series(self, expression):
        return any(not math.isnan(float(each["value"][1])) for each in self.query(expression))

    def list_firing_alerts(self):
        return {each["metric"]["alertname"] for each in self.query('ALERTS{alertstate="firing"}')}

    def _is_ready(self):
        try:
            return self.has_series("1 + vector(0)")
        except OSError:
            return False


def list_metrics_addresses(*services):
    return [f"127.0.0.1:{service.metrics_port}" for service in services]


def test_every_alert_has_a_passing_rule_test_and_a_runbook():
    tests = MONITORING / "alerts_test.yml"
    subprocess.run([find_program("promtool"), "test", "rules", tests], check=True)
    for rule in RULES:
        assert rule["alert"] in tests.read_text()
        assert rule["annotations"]["runbook"].count("\n") >= 2


def test_every_graph_shows_its_legend():
    graphs = [panel for panel in PANELS if panel["type"] == "timeseries"]
    assert {panel["options"]["legend"]["showLegend"] for panel in graphs} == {True}


async def test_queries_return_series_and_alerts_fire_under_load(isolated_deployment, connect):
    *games, matchmaker = await asyncio.gather(
        isolated_deployment.start_game(),
        isolated_deployment.start_game(),
        isolated_deployment.start_matchmaker(),
    )
    worker, web, notifier = await asyncio.gather(
        isolated_deployment.start_worker(games[0].address, **ONE_PROCESS),
        isolated_deployment.start_web(games[0].address),
        isolated_deployment.start_notifier(),
    )
    services = *games, matchmaker, worker, web, notifier
    program = Path(find_program("promtool")).with_name("prometheus")  # Not conda-forge's.
    prometheus = Prometheus(program, isolated_deployment.directory, services)
    await isolated_deployment.start_child(prometheus.child)

    async def read_status():
        return await asyncio.to_thread(
            run_cli, isolated_deployment.directory, "status", *list_metrics_addresses(*services)
        )

    # A rate needs a sample from before the first ranked table: the second is a minute away.
    await wait_until(lambda: len(prometheus.query("up == 1")) == len(services))
    async with run_background_players(connect, *games):
        # An alert's own query finds nothing while all is well, so look for the series in it.
        named = re.findall(r"goldtower_\w+(?:\{[^}]*\})?", " ".join(rule["expr"] for rule in RULES))
        unseen = {*QUERIES, *(selector for selector in named if "UNAVAILABLE" not in selector)}

        def are_all_seen():
            unseen.difference_update([query for query in unseen if prometheus.has_series(query)])
            return not unseen

        await wait_until(lambda: asyncio.to_thread(are_all_seen))
        await wait_until(lambda: not prometheus.list_firing_alerts())
        healthy = await read_status()
        assert "Can people play?  Yes." in healthy.stdout
        assert "1 ai, 1 web, 1 notifier" in healthy.stdout
        assert healthy.returncode == 0

        await worker.child.stop()
        assert await wait_until(prometheus.list_firing_alerts) == {"GoldtowerBotsStalled"}
        assert "no ai is running" in (await read_status()).stdout

        isolated_deployment.kill_redis()
        await wait_until(lambda: prometheus.list_firing_alerts() == {"GoldtowerMatchesFrozen"})
        # The other series were seen above, and some are missing while Redis is down.
        failing = [selector for selector in named if "UNAVAILABLE" in selector]
        await wait_until(lambda: all(map(prometheus.has_series, failing)))
        frozen = await read_status()
        assert re.search("(?s)Can people play\\?  No.*Redis is unavailable", frozen.stdout)
        assert frozen.returncode == 1


async def test_status_deduplicates_gauges_across_replicas(isolated_deployment, connect):
    games = await asyncio.gather(isolated_deployment.start_game(), isolated_deployment.start_game())
    await start_match_for(isolated_deployment, *[await connect(game.address) for game in games])
    await wait_until(lambda: all(game.read_metric("goldtower_live_matches") == 1 for game in games))
    with open_terminal(
        isolated_deployment.directory, "status", "--watch", *list_metrics_addresses(*games)
    ) as terminal:
        for _ in range(2):
            await asyncio.to_thread(terminal.expect, "(?s) 1 live matches.*?running: 2 game")


async def test_worker_metrics_survive_a_child_restart(isolated_deployment, connect):
    game = await isolated_deployment.start_game()
    worker = await isolated_deployment.start_worker(game.address, **ONE_PROCESS)
    client = await connect(game.address)
    (lane,) = psutil.Process(worker.child.pid).children()

    async def play_and_count_searches():
        await play_to_end(client, await start_match_with_bot_to_act(client, "random"))
        return worker.read_metric("goldtower_bot_thinking_seconds_count")

    assert await play_and_count_searches() == 2
    (child,) = lane.children()
    isolated_deployment.error_logs.allow(
        event="WorkerLostError"
    )  # If the child has not yet ended its task.
    child.kill()
    await wait_until(lambda: set(lane.children()) - {child})
    assert await play_and_count_searches() == 4


async def test_logs_carry_the_match_id_and_no_secrets(isolated_deployment, connect):
    game, matchmaker = await asyncio.gather(
        isolated_deployment.start_game(log_level="debug", bot_fill_seconds=0.1),
        isolated_deployment.start_matchmaker(),
    )
    worker = await isolated_deployment.start_worker(game.address, log_level="debug", **ONE_PROCESS)
    client = await register_client(await connect(game.address))
    match_id = await client.find_match()
    await play_to_end(client, match_id)
    await client.summary(match_id)

    for service in (game, matchmaker, worker):
        await service.child.stop()
        lines = [json.loads(line) for line in service.read_log().splitlines()]
        assert any(line.get("match_id") == match_id for line in lines)
        assert not re.search(
            rf"eyJ|{PASSWORD}|argon2id|:password@|\b[FWEAN]1[0-6]\b", service.read_log()
        )


async def test_metrics_pass_promtool_and_contain_no_ids(shared_deployment, gateway, connect):
    client = await connect(shared_deployment.address)
    await play_to_end(client, await client.start_bot_match())
    for service in (
        shared_deployment.games[0],
        shared_deployment.matchmaker,
        shared_deployment.worker,
        gateway,
    ):
        page = service.fetch_metrics_page()
        lint = [find_program("promtool"), "check", "metrics"]
        await asyncio.to_thread(subprocess.run, lint, input=page, text=True, check=True)
        assert not re.search('"[0-9a-f]{20}"', page)
