from goldtower_cli.stack.ports import reserve_free_ports
from goldtower_sdk import Client
from tests.support.waiting import assert_rpc_error


async def test_unreachable_server_error_includes_address():
    address = f"127.0.0.1:{reserve_free_ports(1)[0]}"
    async with Client(address) as client, assert_rpc_error("UNAVAILABLE", "", address):
        await client.sign_in_as_guest()
