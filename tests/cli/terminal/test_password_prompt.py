import pytest

from goldtower_cli.terminal.session.passwords import is_private_connection

PRIVATE = """127.0.0.1:50051 127.8.0.1:1 LOCALHOST:1 localhost [::1]:1 http://localhost:1/
dns:///localhost:1 ipv4:127.0.0.1:1 unix:/run/game.sock https://tower.example HTTPS://192.0.2.1:1
ws://localhost:1 wss://tower.example connect+http://localhost:1 connect+https://tower.example"""
EXPOSED = """192.0.2.1:50051 tower.example:443 http://tower.example [2001:db8::1]:1
localhost.example:1 127.0.0.1.example:1 dns:///tower.example:1 ipv4:127.0.0.1:1,192.0.2.1:1
ws://tower.example wss://tower.example,ws://tower.example connect+http://tower.example"""


@pytest.mark.parametrize("server", [*PRIVATE.split(), *EXPOSED.split()])
def test_only_tls_and_local_connections_are_private(server):
    assert is_private_connection(server) == (server in PRIVATE.split())
