"""The page, served through the game's HTTP port as under `goldtower up`."""

from contextlib import AsyncExitStack

import aiohttp
import pytest

from goldtower_backend.addresses import PEER_HEADER
from goldtower_cli.stack.ports import LOOPBACK, reserve_free_ports
from tests.support.transports import wait_for_close
from tests.support.waiting import wait_for_item, wait_until


async def test_gateway_sees_each_callers_address_host_and_origin(isolated_deployment):
    (port,) = reserve_free_ports(1)
    game = await isolated_deployment.start_game_in_process(gateway_port=port)
    headers = {"Host": "play.example", PEER_HEADER: "203.0.113.1"}
    async with AsyncExitStack() as stack:
        first, second = [
            await stack.enter_async_context(
                aiohttp.ClientSession(
                    f"http://{game.http_address}",
                    connector=aiohttp.TCPConnector(local_addr=(address, 0)),
                    headers=headers,
                )
            )
            for address in (LOOPBACK, "127.0.0.2")
        ]
        assert (await first.get("/")).status == 502
        web = await isolated_deployment.start_web(
            game.address, web_port=port, web_behind_game=True, web_tabs_per_address=1
        )
        page = await first.get("/")
        assert "Monjan Gold Tower" in await page.text()
        assert "Content-Security-Policy" in page.headers
        assert "Access-Control-Allow-Origin" not in page.headers
        assert (await first.get("/", headers={"If-None-Match": page.headers["ETag"]})).status == 304
        assert (await first.post("/unsubscribe/invalid", data="One-Click")).status == 400
        method_path = "/goldtower.v1.AccountService/SignInAsGuest"
        assert (await first.get(method_path, headers={"Host": "localhost"})).status == 405

        origin = "https://play.example"
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await first.ws_connect("/socket", origin="https://other.example")
        tab = await first.ws_connect("/socket", origin=origin)
        with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
            await first.ws_connect("/socket", origin=origin)
        await tab.send_json({"id": 1, "call": "sign_in_as_guest"})
        await wait_for_item(aiter(tab), lambda message: "result" in message.json())

        other_tab = await second.ws_connect("/socket", origin=origin)
        await other_tab.send_str("not JSON")
        assert await wait_for_close(other_tab) == (aiohttp.WSCloseCode.POLICY_VIOLATION, "garbage")
        await tab.close()
        await wait_until(lambda: web.read_metric("goldtower_web_tabs") == 0)

        tab = await first.ws_connect("/socket", origin=origin)
        await isolated_deployment.stop_in_process_services()
        assert (await wait_for_close(tab))[0] == aiohttp.WSCloseCode.SERVICE_RESTART
