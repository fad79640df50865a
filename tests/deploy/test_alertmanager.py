"""Compose's Alertmanager as a local process: alerts are delivered by mail and webhook."""

import os
import subprocess
from urllib.parse import quote

import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from aiosmtpd.smtp import AuthResult

from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports
from tests.deploy.manifests import ROOT, read_compose_services, run_process
from tests.support.mail import MailServer
from tests.support.programs import find_program
from tests.support.waiting import wait_until

COMPOSE = ROOT / "deploy" / "compose"
PASSWORD = "it's \\n 100% 塔@:/"


@pytest.mark.filterwarnings("ignore:Session.login_data")
async def test_alert_and_runbook_are_sent_by_mail_and_webhook(tmp_path):
    posted, (port,) = [], reserve_free_ports(1)

    async def receive(request):
        posted.append(await request.json())
        return web.Response()

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"club@example.org", PASSWORD.encode()))

    (tmp_path / "alertmanager").symlink_to(find_program("prometheus-alertmanager"))
    async with RawTestServer(receive, host=LOOPBACK) as hook:
        # Alertmanager does not support aiosmtpd's prompts for LOGIN.
        plain = {"auth_require_tls": False, "auth_exclude_mechanism": ["LOGIN"]}
        with MailServer(authenticator=check, **plain) as mail:
            login = f"club%40example.org:{quote(PASSWORD, safe='')}"
            services = await read_compose_services(
                tmp_path,
                GOLDTOWER_SMTP_URL=mail.url.replace("//", f"//{login}@"),
                GOLDTOWER_ALERT_MAIL="operator@example.org",
                GOLDTOWER_ALERT_WEBHOOK=str(hook.make_url("/")),
            )
            service = services["alertmanager"]
            line = service["command"][0].replace("/tmp/", f"{tmp_path}/")
            line = line.replace(" /alertmanager.sh", f" {service['volumes'][0]['source']}")
            line = line.replace("=/alertmanager", f"={tmp_path}/data")
            line += f" --web.listen-address={LOOPBACK}:{port}"
            command = ["/usr/bin/env", *service["entrypoint"], line]
            child = ChildProcess(
                "alerts", command, tmp_path / "log", lambda: is_listening(LOOPBACK, port)
            )
            child.settings = service["environment"] | {"PATH": f"{tmp_path}:{os.defpath}"}
            child.start()
            try:
                await child.wait_until_ready()
                alert = "alertname=GoldtowerDown", "--annotation=runbook=Restart"
                run_process(
                    find_program("amtool"),
                    f"--alertmanager.url=http://{LOOPBACK}:{port}",
                    "alert",
                    "add",
                    *alert,
                )
                await wait_until(lambda: posted and mail.list_mails_to("operator@example.org"))
            finally:
                child.kill()
    assert posted[0]["commonAnnotations"] == {"runbook": "Restart"}
    assert "GoldtowerDown" in mail.mails[0]["Subject"]
    assert "Restart" in mail.mails[0].get_body().get_content()


async def test_prometheus_targets_alertmanager(tmp_path):
    (port,) = (await read_compose_services(tmp_path))["alertmanager"]["ports"]
    (target,) = yaml.safe_load((COMPOSE / "prometheus.yml").read_text())["alerting"][
        "alertmanagers"
    ]
    assert target["static_configs"] == [{"targets": [f"alertmanager:{port['target']}"]}]


def write_settings(file, **variables):
    named = {f"GOLDTOWER_{name.upper()}": value for name, value in variables.items()}
    command = ["sh", COMPOSE / "alertmanager.sh", file]
    return subprocess.run(
        command, env={"PATH": os.defpath, **named}, capture_output=True, text=True
    )


def build_receiver(directory, **variables):
    assert write_settings(directory / "settings.yml", **variables).returncode == 0
    run_process(find_program("amtool"), "check-config", directory / "settings.yml")
    return yaml.safe_load((directory / "settings.yml").read_text())["receivers"][0]


@pytest.mark.parametrize(
    ("url", "server", "starttls"),
    [
        ("smtp://a:b@mail.example", "mail.example:587", True),
        ("smtps://a:b@mail.example/", "mail.example:465", False),
        ("smtp://mail.example:25?tls=off", "mail.example:25", False),
    ],
)
def test_smtp_url_is_parsed_as_in_the_notifier(tmp_path, url, server, starttls):
    (mail,) = build_receiver(tmp_path, alert_mail="a@example.org", smtp_url=url)["email_configs"]
    assert (mail["smarthost"], mail["require_tls"]) == (server, starttls)


def test_receiver_is_optional_and_chat_webhooks_use_their_format(tmp_path):
    assert build_receiver(tmp_path) == {"name": "operator"}
    assert "discord_configs" in build_receiver(tmp_path, alert_webhook="https://discord.com/api/a")
    assert "slack_configs" in build_receiver(tmp_path, alert_webhook="https://hooks.slack.com/a")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"alert_mail": "a@example.org"}, "needs GOLDTOWER_SMTP_URL"),
        ({"alert_mail": "a@example.org", "smtp_url": "smtps://mail.example:2465"}, "port 465"),
        ({"alert_webhook": "example.org"}, "must start with https://"),
    ],
)
def test_invalid_setting_is_reported(tmp_path, variables, expected):
    done = write_settings(tmp_path / "settings.yml", **variables)
    assert (done.returncode, expected in done.stderr) == (1, True)
