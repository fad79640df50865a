// The browser's half of Web Push: the service worker, and the subscription at its push service.

const WORKER = "service-worker.js";

// The page may make this one policy, once. It gives the worker's address, and nothing else.
const policy = window.trustedTypes?.createPolicy("service-worker", {
  createScriptURL: () => WORKER,
});

export const canPush = () => "serviceWorker" in navigator && "PushManager" in window;

/** Whether this is an iPhone or an iPad outside the installed page, which alone has push there. */
export const needsHomeScreen = () => navigator.standalone === false && navigator.maxTouchPoints > 0;

const register = () => navigator.serviceWorker.register(policy?.createScriptURL("") ?? WORKER);

export function startServiceWorker() {
  if (!("serviceWorker" in navigator)) return; // Without HTTPS, a page has none.
  navigator.serviceWorker.onmessage = ({ data }) => {
    location.hash = data.path;
  };
  register().catch(() => {}); // Only push needs it, and `subscribeBrowser` tries again.
}

export async function browserSubscription() {
  const registration = canPush() ? await navigator.serviceWorker.getRegistration() : null;
  return (await registration?.pushManager.getSubscription()) ?? null;
}

/** Subscribes, or gives the subscription that there is. The worker shows only this player's. */
export async function subscribeBrowser(playerId, applicationServerKey) {
  await register();
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  await (await caches.open("push")).put("subscriber", new Response(playerId));
  return subscription.toJSON();
}

/** Ends the subscription, and takes its messages off the screen. It needs no link. */
export async function unsubscribeBrowser() {
  if (!canPush()) return;
  await caches.delete("push");
  const registration = await navigator.serviceWorker.getRegistration();
  for (const shown of (await registration?.getNotifications()) ?? []) shown.close();
  await (await browserSubscription())?.unsubscribe();
}
