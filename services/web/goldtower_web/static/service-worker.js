// Shows push messages while the page is closed, and opens the page when one is pressed.
// It handles no fetch and keeps no copy of the page, so no old script outlives an upgrade.

addEventListener("install", () => self.skipWaiting());
addEventListener("push", (event) => event.waitUntil(show(event.data.json())));
addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data.path));
});

async function show({ title, body, tag, path, player_id }) {
  // js/push/browser.js keeps this. A message may have been on its way when its player signed out.
  const subscriber = await caches.match("subscriber", { cacheName: "push" });
  if ((await subscriber?.text()) !== player_id) return;
  await self.registration.showNotification(title, {
    body,
    tag,
    renotify: Boolean(tag),
    icon: "art/app-192.png",
    badge: "art/badge-96.png",
    data: { path: path?.startsWith("#/") ? path : "#/" },
  });
}

async function openPage(path) {
  const url = new URL(path, self.registration.scope).href;
  const tabs = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find((each) => each.url === url) ?? tabs[0];
  if (!tab) return self.clients.openWindow(url);
  tab.postMessage({ path });
  return tab.focus();
}
