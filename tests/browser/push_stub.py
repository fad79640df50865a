"""Stubs for the Web Push parts that headless Chromium lacks: subscriptions and notifications.

The page's service worker is the real one, and receives each message through DevTools.
"""

import json

from tests.support.waiting import wait_until

# Stands in for the subscription at the browser's push service, which outlives a reload.
SUBSCRIPTIONS = """
const current = () => {
  const made = JSON.parse(localStorage.getItem("subscription"));
  const unsubscribe = async () => localStorage.removeItem("subscription");
  return made && { endpoint: made.endpoint, toJSON: () => made, unsubscribe };
};
PushManager.prototype.getSubscription = async () => current();
PushManager.prototype.subscribe = async ({ applicationServerKey: key }) => {
  if (!current())
    localStorage.setItem("subscription", JSON.stringify({ ...(await newEndpoint()), key }));
  if (current().toJSON().key !== key) throw new DOMException("Another key", "InvalidStateError");
  return current();
};
"""
RECORD_NOTIFICATIONS = """() => {
  self.shown = [];
  self.handled = 0;
  registration.showNotification = async (title, options) => shown.push({ title, ...options });
  const waitUntil = ExtendableEvent.prototype.waitUntil;
  ExtendableEvent.prototype.waitUntil = function (work) {
    waitUntil.call(this, work.then(() => handled++));
  };
}"""
# Only a real press lets a worker focus a tab.
PRESS = """() => {
  const notification = { data: shown.at(-1).data, close() {} };
  const waitUntil = (work) => work.catch(() => {});
  dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil }));
}"""


class PushStub:
    """The push stub of one browser profile. Its `subscriptions` are registered at `service`."""

    def __init__(self, user, service):
        self._user, self._service = user, service
        self._worker = None
        self.subscriptions = []
        self.endpoint = ""  # If set, the next subscriptions have it.

    def _create_endpoint(self):
        self.subscriptions.append(made := self._service.create_subscriber())
        keys = {"p256dh": made.p256dh, "auth": made.auth}
        return {"endpoint": self.endpoint or made.endpoint, "keys": keys}

    async def install(self):
        context = self._user.page.context
        await context.grant_permissions(["notifications"])
        await context.expose_function("newEndpoint", lambda: self._create_endpoint())
        await context.add_init_script(SUBSCRIPTIONS)
        await self._user.page.reload()
        return self

    async def read_subscription(self):
        return await self._user.page.evaluate("JSON.parse(localStorage.getItem('subscription'))")

    async def deliver(self, message):
        """Deliver `message` to the service worker. Return the notifications that it shows."""
        page, registrations = self._user.page, []
        await page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        if not self._worker:
            (self._worker,) = await wait_until(lambda: page.context.service_workers)
            await self._worker.evaluate(RECORD_NOTIFICATIONS)
        await self._worker.evaluate("[shown.length, handled] = [0, 0]")
        devtools = await page.context.new_cdp_session(page)
        devtools.on(
            "ServiceWorker.workerRegistrationUpdated",
            lambda update: registrations.extend(update["registrations"]),
        )
        await devtools.send("ServiceWorker.enable")
        registration = (await wait_until(lambda: registrations))[0]["registrationId"]
        push = {"origin": self._user.origin, "registrationId": registration}
        await devtools.send(
            "ServiceWorker.deliverPushMessage", push | {"data": json.dumps(message)}
        )
        await wait_until(lambda: self._worker.evaluate("handled"))
        return await self._worker.evaluate("shown")

    async def press_notification(self):
        await self._worker.evaluate(PRESS)
