"""Firefox, driven by plain WebDriver: Playwright drives only its own build."""

import asyncio
import os
import re
import signal
from contextlib import asynccontextmanager, suppress

import aiohttp

from tests.support.programs import find_program, find_program_directory
from tests.support.waiting import wait_until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's key for an element's id.
# geckodriver turns off most of Firefox's own traffic. Disabling DNS blocks the rest.
PREFERENCES = {
    "network.dns.disabled": True,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "intl.accept_languages": "en-GB",
}


class StaleElementError(Exception):
    pass


class Firefox:
    def __init__(self, http, address):
        self._http, self._address = http, address

    async def command(self, path, **arguments):
        async with self._http.post(f"{self._address}/{path}", json=arguments) as response:
            value = (await response.json())["value"]
            if not response.ok and value["error"] == "stale element reference":
                raise StaleElementError
            assert response.ok, value
            return value

    async def run(self, script, *arguments):
        return await self.command("execute/sync", script=script, args=arguments)

    async def click_when_found(self, script, *arguments):
        """Click the element that `script` returns, retrying while it is missing or stale."""

        async def try_click():
            if element := await self.run(script, *arguments):
                with suppress(StaleElementError):
                    await self.command(f"element/{element[ELEMENT]}/click")
                    return True
            return False

        await wait_until(try_click)

    async def expect_text(self, text):
        await wait_until(
            lambda: self.run("return document.body.innerText.includes(arguments[0])", text)
        )


@asynccontextmanager
async def run_firefox(directory):
    binary = find_program("firefox-esr", "firefox")
    program = await find_program_directory("geckodriver", "geckodriver") / "geckodriver"
    log = directory / "geckodriver.log"
    output = log.open("w")
    driver = await asyncio.create_subprocess_exec(
        program,
        *("--host", "127.0.0.1", "--port", "0", "--websocket-port", "0"),
        *("--binary", binary, "--profile-root", directory),
        stdout=output,
        stderr=asyncio.subprocess.STDOUT,
        env=os.environ | {"HOME": str(directory), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        start_new_session=True,
    )

    try:
        listening = await wait_until(lambda: re.search(r"Listening on (\S+)\n", log.read_text()))
        address = f"http://{listening[1]}"
        async with aiohttp.ClientSession() as http:
            capabilities = {"moz:firefoxOptions": {"args": ["-headless"], "prefs": PREFERENCES}}
            session = await Firefox(http, address).command(
                "session", capabilities={"alwaysMatch": capabilities}
            )
            yield Firefox(http, f"{address}/session/{session['sessionId']}")
    finally:
        os.killpg(driver.pid, signal.SIGKILL)  # Its own group, which holds Firefox too.
        await driver.wait()
        output.close()
