"""Compose's proxy as a local process, with a certificate from an ACME server on loopback."""

import asyncio
import json
import re
import ssl
import urllib.request
from contextlib import suppress
from pathlib import Path

import grpc

from goldtower_cli.stack.child_process import ChildProcess
from goldtower_cli.stack.ports import LOOPBACK, is_listening, reserve_free_ports
from tests.deploy.manifests import fetch_program, read_compose_services
from tests.support.certificates import generate_certificate
from tests.support.programs import find_program
from tests.support.waiting import wait_until

DOMAIN = "localhost"
SIGN_UP_LIMIT = 20


class PublicSite:
    """Compose's public profile, with local addresses, paths and certificate authority."""

    def __init__(self, deployment):
        self.deployment = deployment
        self.root = deployment.directory / "root.pem"
        self.port, self.plain_port, self.short_timeout_port = reserve_free_ports(3)
        self.origin = f"https://{DOMAIN}:{self.port}"

    async def start(self):
        deployment = self.deployment
        services = await read_compose_services(
            deployment.directory, COMPOSE_PROFILES="public", GOLDTOWER_DOMAIN=DOMAIN.title()
        )
        self.settings = services["proxy"]["environment"]
        authority = await self._start_authority()
        await deployment.start_redis()
        variables = services["game"]["environment"]
        self.game = await deployment.start_game(
            trusted_proxies=variables["GOLDTOWER_TRUSTED_PROXIES"],
            http_allowed_hosts=variables["GOLDTOWER_HTTP_ALLOWED_HOSTS"],
            http_allowed_origins=variables["GOLDTOWER_HTTP_ALLOWED_ORIGINS"],
            http_unlimited_networks="none",
            unlimited_networks="none",  # In Compose, no caller is on the game's loopback.
            sign_ups_per_hour=SIGN_UP_LIMIT,
        )
        trusted = services["web"]["environment"]["GOLDTOWER_WEB_TRUSTED_PROXIES"]
        self.web, *_ = await asyncio.gather(
            deployment.start_web(self.game.address, web_trusted_proxies=trusted),
            deployment.start_worker(self.game.address, workers=1, hard_workers=0, hint_workers=0),
            deployment.start_matchmaker(),
        )
        await self._start_proxy(services["proxy"], authority)
        self.tls = ssl.create_default_context(cafile=self.root)
        await wait_until(lambda: _fetch_url(self.origin, self.tls))

    def open_grpc_channel(self, port=None):
        trust = grpc.ssl_channel_credentials(self.root.read_bytes())
        options = [("grpc.enable_http_proxy", 0)]
        return grpc.aio.secure_channel(f"{DOMAIN}:{port or self.port}", trust, options)

    async def _start_authority(self):
        """Start Pebble, and return the variables that make it Traefik's ACME server."""
        directory, (port, admin_port) = self.deployment.directory, reserve_free_ports(2)
        certificate = generate_certificate(directory)
        settings = {
            "listenAddress": f"{LOOPBACK}:{port}",
            "managementListenAddress": f"{LOOPBACK}:{admin_port}",
            "certificate": certificate.chain,
            "privateKey": certificate.key,
            "tlsPort": self.port,
        }
        (directory / "pebble.json").write_text(json.dumps({"pebble": settings}))
        command = [
            "/usr/bin/env",
            find_program("pebble"),
            "-config",
            str(directory / "pebble.json"),
        ]
        pebble = ChildProcess(
            "pebble", command, directory / "pebble.log", lambda: is_listening(LOOPBACK, port)
        )
        pebble.settings = {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
        await self.deployment.start_child(pebble)
        tls = ssl.create_default_context(cafile=certificate.chain)
        root = await wait_until(lambda: _fetch_url(f"https://{LOOPBACK}:{admin_port}/roots/0", tls))
        self.root.write_bytes(root)
        return {
            "TRAEFIK_CERTIFICATESRESOLVERS_ACME_ACME_CASERVER": f"https://{LOOPBACK}:{port}/dir",
            "TRAEFIK_CERTIFICATESRESOLVERS_ACME_ACME_CACERTIFICATES": certificate.chain,
        }

    async def _start_proxy(self, service, authority):
        directory, (routes, data) = self.deployment.directory, service["volumes"]
        ours = {"80": self.plain_port, "443": self.port}
        local = {f":{p['target']}": f"{LOOPBACK}:{ours[p['published']]}" for p in service["ports"]}
        local |= {routes["target"]: str(directory / "routes.yml"), data["target"]: str(directory)}
        local |= {"web:8080": self.web.address, "game:50051": self.game.address}
        local["game:8080"] = self.game.http_address
        for name, port in zip(("HTTP", "HTTPS"), reserve_free_ports(2), strict=True):
            local[self.settings[f"TRAEFIK_ENTRYPOINTS_{name}_ADDRESS"]] = f"{LOOPBACK}:{port}"

        def localize(text):
            return re.sub("|".join(local), lambda found: local[found[0]], text)

        text = await asyncio.to_thread(Path(routes["source"]).read_text)
        (directory / "routes.yml").write_text(localize(text))
        variables = {name: localize(value) for name, value in self.settings.items()}
        # The same routes, with a read timeout that a test can wait for.
        variables |= {
            "TRAEFIK_ENTRYPOINTS_SHORT_ADDRESS": f"{LOOPBACK}:{self.short_timeout_port}",
            "TRAEFIK_ENTRYPOINTS_SHORT_ASDEFAULT": "true",
            "TRAEFIK_ENTRYPOINTS_SHORT_TRANSPORT_RESPONDINGTIMEOUTS_READTIMEOUT": "3s",
        }
        pairs = [f"{name}={value}" for name, value in (variables | authority).items()]
        command = ["/usr/bin/env", "-i", *pairs, str(await fetch_program("traefik"))]
        await self.deployment.start_child(
            ChildProcess(
                "proxy", command, directory / "proxy.log", lambda: is_listening(LOOPBACK, self.port)
            )
        )


def _fetch_url(url, tls):
    direct = urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
    with suppress(OSError), urllib.request.build_opener(*direct).open(url, timeout=10) as reply:
        return reply.read()
    return None
