"""Distributed tracing, and latency metrics for the stores."""

import asyncio
import io
import json
import re
import subprocess
import sys

import aiohttp
import pexpect
import pytest

from goldtower_cli.stack.ports import reserve_free_ports
from goldtower_sdk import ServiceError
from tests.support.commands import run_cli
from tests.support.otlp import run_span_receiver
from tests.support.players import register_client
from tests.support.positions import GameFixture, build_player
from tests.support.programs import find_program_directory
from tests.support.waiting import TIMEOUT_SECONDS, wait_for_item, wait_until
from tests.web.test_gateway import call_gateway, open_tab

PLAY = "/goldtower.v1.MatchService/Play"
TRACE, OTHER_TRACE = "1f" * 16, "2e" * 16


def build_traceparent(trace_id):
    return f"00-{trace_id}-{'ab' * 8}-01"


async def test_one_trace_spans_gateway_game_and_bot(isolated_deployment, connect):
    with run_span_receiver() as receiver:
        game = await isolated_deployment.start_game(receiver.variables)
        worker, web = await asyncio.gather(
            isolated_deployment.start_worker(
                game.address, receiver.variables, workers=1, hard_workers=0, hint_workers=0
            ),
            isolated_deployment.start_web(game.address, receiver.variables),
        )
        client = await register_client(await connect(game.address))
        match_id = await client.start_bot_match(["random"])
        seat = (await wait_for_item(client.decisions(match_id))).game.seat
        table = GameFixture(
            *[build_player("F13 W14" if at == seat else "E2") for at in (0, 1)]
        ).play(*["roll =1", "pass"] * seat, "roll =2")
        isolated_deployment.set_match_state(match_id, table.game)
        view = await client.view(match_id)

        client._link._anonymous_metadata = (("traceparent", build_traceparent(OTHER_TRACE)),)
        async with client.attend(match_id) as attendance:
            await wait_for_item(attendance)
            with pytest.raises(ServiceError, match="A16"):
                await attendance.play(view, "claim A16")
        async with (
            aiohttp.ClientSession() as http,
            open_tab(http, web, traceparent=build_traceparent(TRACE)) as tab,
        ):
            session = client.session
            tokens = {"access_token": session.access_token, "refresh_token": session.refresh_token}
            await call_gateway(tab, "resume", **tokens, player={"id": session.player.id})
            move = {"match_id": match_id, "decision_id": view.decision.id}
            assert "A16" in str(await call_gateway(tab, "play", **move, move="claim A16"))
            assert "result" in await call_gateway(tab, "play", **move, move="claim F13")

        def find_bot_move_ancestry():
            spans = {span.span_id: (name, span) for name, span in receiver.list_spans()}
            for name, span in spans.values():
                line = [(name, span.name)]
                while span.parent_span_id in spans:
                    name, span = spans[span.parent_span_id]
                    line.insert(0, (name, span.name))
                if (
                    span.trace_id.hex() == TRACE
                    and len(line) == 8
                    and line[0][1] == "play"
                    and line[-1][1] == "redis append"
                ):
                    return [(name.removeprefix("goldtower-"), what) for name, what in line]
            return None

        assert await wait_until(find_bot_move_ancestry) == [
            ("web", "play"),
            ("web", PLAY),
            ("game", PLAY),
            ("game", "apply_async/goldtower.bot_turn"),
            ("ai", "run/goldtower.bot_turn"),
            ("ai", PLAY),
            ("game", PLAY),
            ("game", "redis append"),
        ]
    spans = [span for _, span in receiver.list_spans()]
    assert [
        span.name
        for span in spans
        if span.trace_id.hex() == OTHER_TRACE and span.kind == span.SPAN_KIND_SERVER
    ] == [PLAY]
    assert "sqlite register" in {span.name for span in spans}
    assert not any("sweep" in span.name for span in spans)
    texts = " ".join(f"{span.name} {span.attributes} {span.events} {span.status}" for span in spans)
    assert not re.search(
        rf"eyJ|A16|F13|{isolated_deployment.read_snapshot(match_id)['seed']}|argon2", texts
    )
    assert TRACE in [json.loads(line).get("trace_id") for line in worker.read_log().splitlines()]


async def test_traceparent_does_not_override_the_configured_sampler(isolated_deployment, connect):
    with run_span_receiver() as receiver:
        game = await isolated_deployment.start_game(
            receiver.variables | {"OTEL_TRACES_SAMPLER": "parentbased_always_off"}
        )
        client = await connect(game.address)
        client._link._anonymous_metadata = (("traceparent", build_traceparent(TRACE)),)
        await client.profile()
        assert await game.child.stop() == 0  # A clean exit flushes the spans.
    assert not [*receiver.list_spans()]


async def test_otel_collector_receives_spans_over_the_default_protocol(
    isolated_deployment, connect
):
    """otel-tui is a viewer that is built on the OpenTelemetry Collector."""
    program = await find_program_directory("otel-tui", "otel-tui") / "otel-tui"
    http, by_grpc = reserve_free_ports(2)
    flags = f"--host 127.0.0.1 --http {http} --grpc {by_grpc} --disable-internal-metrics"
    screen = io.StringIO()
    options = {"env": {"TERM": "xterm"}, "dimensions": (40, 300), "encoding": "utf-8"}
    with pexpect.spawn(str(program), flags.split(), **options) as viewer:
        viewer.logfile_read = screen
        endpoint = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{http}"}
        game = await isolated_deployment.start_game(endpoint | {"OTEL_BSP_SCHEDULE_DELAY": "100"})
        await connect(game.address)
        await asyncio.to_thread(viewer.expect, "AccountService/SignInAsGuest", TIMEOUT_SECONDS)
    assert "goldtower-game" in screen.getvalue()


def test_instrumentation_is_not_imported_unless_configured():
    script = (
        "import sys, goldtower_game.service as s; s.set_up_tracing('game'); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", script], env={}, text=True)
    assert "goldtower_backend.tracing" in imported
    assert "opentelemetry.instrumentation" not in imported


@pytest.mark.one_redis
async def test_slow_redis_appears_in_logs_metrics_and_status(isolated_deployment):
    game = await isolated_deployment.start_game()
    isolated_deployment.redis.execute_command("CLIENT PAUSE", 2000)
    await wait_until(lambda: "redis was slow" in game.read_log())
    metric = "goldtower_redis_duration_seconds"
    assert game.read_metric(f"{metric}_count") > game.read_metric(f"{metric}_bucket", le="0.5")
    status = await asyncio.to_thread(
        run_cli, isolated_deployment.directory, "status", f"127.0.0.1:{game.metrics_port}"
    )
    assert re.search(r"Redis, p99 .*; \d+ waits of over 0.5 s", status.stdout)
