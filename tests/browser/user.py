"""A page object that drives the web client only through clicks and the keyboard."""

import json
import re
from pathlib import Path

from playwright.async_api import expect

from goldtower.v1.accounts_pb2 import Player, Session
from tests.support.waiting import TIMEOUT_SECONDS

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
INSECURE_HOST = "tower.test"  # Resolves to loopback, but is no secure context.
# Headless Chromium never hides a tab.
SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""

expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


def extract_offer_ids(messages):
    """Return the ids of the queue offers in the gateway's `messages`."""
    items = [each["item"] for each in messages if isinstance(each.get("item"), dict)]
    offers = [item["progress"]["offer"] for item in items if "progress" in item]
    return [offer["id"] for offer in offers if offer]


class User:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self.errors, self.addresses, self.sent, self.received = [], [], [], []
        page.on(
            "console", lambda message: message.type == "error" and self.errors.append(message.text)
        )
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.addresses.append(request.url))
        page.on("websocket", self._record_messages)

    def _record_messages(self, socket):
        self.addresses.append(socket.url.replace("ws:", "http:"))
        names = {}  # Of this socket's calls, by id.

        def on_sent(text):
            self.sent.append(message := json.loads(text))
            names.setdefault(message["id"], message.get("call"))

        def on_received(text):
            message = json.loads(text)
            self.received.append(message | {"call": names.get(message.get("id"))})

        socket.on("framesent", on_sent)
        socket.on("framereceived", on_received)

    @property
    def moves_sent(self):
        return [each["arguments"]["move"] for each in self.list_sent_calls("play")]

    def list_sent_calls(self, name):
        return [each for each in self.sent if each.get("call") == name]

    def has_reply_to(self, call):
        return any(each["call"] == call for each in self.received)

    def list_call_results(self, call):
        return [
            each["result"] for each in self.received if each["call"] == call and "result" in each
        ]

    async def open(self, route=""):
        await self.page.goto(f"{self.origin}/#/{route}")
        return self

    def get_button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    async def press(self, name):
        await self.get_button(name).click()

    async def join_queue(self, mode, seats):
        await self.page.locator(f'.queues [data-key="{mode}-{seats}"]').click()

    async def take_room_seat(self):
        await self.press("Sit down")
        await self.get_button("Leave").wait_for()
        return self

    async def set_hidden(self, hidden):
        await self.page.evaluate(SET_HIDDEN, hidden)

    async def follow(self, name):
        await self.page.get_by_role("link", name=name, exact=True).first.click()

    async def submit_form(self, title, **fields):
        sheet = self.page.locator(".sheet", has=self.page.get_by_role("heading", name=title))
        for name, value in fields.items():
            await sheet.locator(f"[name={name}]").fill(value)
        await sheet.locator("form").get_by_role("button").click()

    async def confirm(self, verb):
        await self.page.locator("dialog").get_by_role("button", name=verb).click()

    def ignore_connection_errors(self):
        """Discard the errors that the browser itself logs for each failed connection."""
        failed = re.compile("WebSocket connection|Failed to load")
        self.errors[:] = [each for each in self.errors if not failed.match(each)]

    def get_move_button(self, text):
        return self.page.locator(f'[data-move="{text}"]').first

    def get_cell_button(self, number):
        return self.page.locator(f'.cell[data-cell="{number}"] button')

    async def select_holdings(self, *keys):
        """Select the cards or items whose notation is in `keys`."""
        for key in keys:
            await self.page.locator(
                f'.holdings [data-key="{key}"][aria-pressed=false]'
            ).first.click()

    async def expect_text(self, text, where="body"):
        await expect(self.page.locator(where)).to_contain_text(text)

    async def wait_for_match_id(self):
        await self.page.wait_for_url("**/#/match/*")
        return self.page.url.rpartition("/")[2]

    async def session(self):
        saved = json.loads(await self.page.evaluate("localStorage['goldtower.session']"))
        return Session(access_token=saved["access_token"], player=Player(**saved["player"]))

    async def play(self, moves=10_000):
        """Click the first choice up to `moves` times. Return whether the match ended."""
        choice = self.page.locator(".podium, .choices .move:visible").first
        for _ in range(moves):
            await choice.click()
            if await self.page.locator(".podium").count():
                return True
        return False

    async def assert_accessible(self):
        """Assert that there is no horizontal overflow and no serious axe violation."""
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        found = await self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        serious = [
            (fault["id"], [node["html"] for node in fault["nodes"]])
            for fault in found["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        assert not serious, serious
        assert await self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    async def tab_to(self, target, key="Tab"):
        for _ in range(30):
            await self.page.keyboard.press(key)
            if await target.evaluate("node => node === document.activeElement"):
                return
        raise AssertionError(f"{key} does not reach {target}")
