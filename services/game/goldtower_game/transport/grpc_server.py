"""The gRPC server, with health and reflection."""

import ssl
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Final

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from goldtower_backend.errors import StartupError
from goldtower_backend.settings import format_address, to_milliseconds
from goldtower_game.limits.addresses import AddressResolver
from goldtower_game.rpc.methods import Method
from goldtower_game.settings import GameSettings
from goldtower_game.transport.grpc_calls import build_method_handler
from goldtower_sdk.protocol import MAX_REQUEST_BYTES

GRACE_SECONDS: Final = 5.0
_OPTIONS: Final = (
    ("grpc.so_reuseport", 0),  # Otherwise a second server silently binds a busy port.
    ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
    # Or a burst of reconnecting clients is shed.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 20_000),
    # A frozen client's call ends within the sum of these two, and its ticket with it.
    # The SDK's own pings come sooner, so its connections need none of ours.
    ("grpc.keepalive_time_ms", 9000),
    ("grpc.http2.ping_timeout_ms", 4000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 2000),  # Clients may ping this often.
    ("grpc.http2.bdp_probe", 0),  # It would answer nearly every move with a ping.
    ("grpc.enable_channelz", 0),  # Statistics of each connection, which nothing reads.
)


class GrpcServer:
    def __init__(
        self,
        methods: Mapping[str, Method],
        addresses: AddressResolver,
        connection_age: float | None,
    ) -> None:
        options = [*_OPTIONS]
        if connection_age:
            # Without the grace, an open stream would hold its connection for ever.
            options += [
                ("grpc.max_connection_age_ms", min(to_milliseconds(connection_age), 2**31 - 1)),
                ("grpc.max_connection_age_grace_ms", to_milliseconds(GRACE_SECONDS)),
            ]
        services: defaultdict[str, dict[str, grpc.RpcMethodHandler[Any, Any]]] = defaultdict(dict)
        for method in methods.values():
            services[method.service_name][method.name] = build_method_handler(method, addresses)
        self._names = list(services)
        handlers = [grpc.method_handlers_generic_handler(*each) for each in services.items()]
        self._server = grpc.aio.server(handlers=handlers, options=options)
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        described = (*self._names, health.SERVICE_NAME, reflection.SERVICE_NAME)
        reflection.enable_server_reflection(described, self._server)

    async def start(self, settings: GameSettings) -> None:
        """Listen on the plain port, which Kubernetes' probes need, and on any TLS port."""
        address = format_address(settings.host, settings.port)
        with _translate_bind_error(address, "PORT or GOLDTOWER_HOST"):
            self._server.add_insecure_port(address)
        if credentials := _load_tls_credentials(settings):
            address = format_address(settings.tls_host or settings.host, settings.tls_port or 0)
            with _translate_bind_error(address, "TLS_PORT or GOLDTOWER_TLS_HOST"):
                self._server.add_secure_port(address, credentials)
        for service in self._names:
            await self._health.set(service, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()

    async def stop(self) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(GRACE_SECONDS)


@contextmanager
def _translate_bind_error(address: str, variables: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError:
        raise StartupError(
            f"cannot listen on {address}: the port is busy, or the address is not this "
            f"machine's. Set GOLDTOWER_{variables}."
        ) from None


def _load_tls_credentials(settings: GameSettings) -> grpc.ServerCredentials | None:
    port, chain, key = settings.tls_port, settings.tls_certificate, settings.tls_key
    if not (port or chain or key):
        return None
    if not (port and chain and key):
        raise StartupError("TLS needs GOLDTOWER_TLS_PORT, _TLS_CERTIFICATE and _TLS_KEY, all three")
    try:  # gRPC would report a bad pair as a port that it cannot bind.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(chain, key, password="")
    except OSError as error:
        raise StartupError(f"cannot use {chain} with the key {key}: {error.strerror}") from None
    return grpc.ssl_server_credentials([(key.read_bytes(), chain.read_bytes())])
