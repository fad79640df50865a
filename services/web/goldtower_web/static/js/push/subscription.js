// Keeps the browser's push subscription and the server's in step, for the player who asked for it.

import { callAs, isTransient } from "../link/calls.js";
import { Refusal, request } from "../link/requests.js";
import { onPlayerChange, player } from "../link/session.js";
import { readStored, writeStored } from "../storage.js";
import { report } from "../widgets/notices.js";
import { language, onLanguageChange } from "../words.js";
import { browserSubscription, subscribeBrowser, unsubscribeBrowser } from "./browser.js";

/** What was asked for in this browser, as `{player_id, key, endpoint}`. */
const asked = () => readStored("push");

export const hasAskedForPush = () => Boolean(asked()) && asked().player_id === player()?.id;

export function keepPushCurrent() {
  const stopIfAnothers = () => asked() && !hasAskedForPush() && turnPushOff().catch(report);
  onPlayerChange(stopIfAnothers);
  onLanguageChange(renewPush);
  stopAtServer().catch(report);
  stopIfAnothers();
  renewPush();
}

export async function isPushOn({ push_endpoints }) {
  return hasAskedForPush() && push_endpoints.includes((await browserSubscription())?.endpoint);
}

export async function turnPushOn(me, key) {
  // At once: Safari asks only during the press.
  if ((await Notification.requestPermission()) !== "granted")
    throw new Refusal({ reason: "PUSH_BLOCKED" });
  await turnPushOff(); // An endpoint that the server dropped is of no use.
  await subscribe(me, key);
}

/** Stops push in the browser at once, and at the server as soon as there is a link. */
export async function turnPushOff() {
  const endpoint = asked()?.endpoint;
  writeStored("push", null);
  stopAtServer(endpoint).catch(report);
  await unsubscribeBrowser().catch(() => {}); // The server's half is enough.
}

/** Subscribes again, if push is on. With `tokensEnded`, the server is known to have forgotten it. */
export function renewPush({ tokensEnded = false } = {}) {
  if (hasAskedForPush()) renew(player(), asked(), tokensEnded).catch(report);
}

async function renew(me, { key, endpoint }, tokensEnded) {
  const { push_key, push_endpoints } = await callAs(me, "delivery");
  if (asked()?.endpoint !== endpoint) return; // It was changed meanwhile.
  if (push_key === key && (tokensEnded || push_endpoints.includes(endpoint)))
    return subscribe(me, key);
  await turnPushOff();
  if (push_key && push_key !== key) await subscribe(me, push_key);
}

async function subscribe(me, key) {
  try {
    const { endpoint, keys } = await subscribeBrowser(me.id, key);
    if (asked() && asked().endpoint !== endpoint) stopAtServer(asked().endpoint).catch(report);
    writeStored("push", { player_id: me.id, key, endpoint });
    const { p256dh, auth } = keys;
    await callAs(me, "subscribe_to_push", { endpoint, p256dh, auth, language: language() });
  } catch (error) {
    if (!isTransient(error)) await turnPushOff();
    if (error instanceof Refusal) throw error;
    throw new Refusal({
      reason: error.name === "NotAllowedError" ? "PUSH_BLOCKED" : "PUSH_FAILED",
    });
  }
}

/** Tells the server of each ended endpoint. They are stored until it answers, across a reload. */
async function stopAtServer(ended) {
  const untold = () => readStored("push_ended") ?? [];
  if (ended) writeStored("push_ended", [...untold(), ended]);
  for (const endpoint of ended ? [ended] : untold()) {
    await request("unsubscribe_from_push", { endpoint }).catch((error) => {
      if (isTransient(error)) throw error;
    });
    writeStored(
      "push_ended",
      untold().filter((each) => each !== endpoint),
    );
  }
}
