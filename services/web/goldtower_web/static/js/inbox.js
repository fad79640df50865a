// The player's open notices, from the tab's one inbox stream.

import { callAs, isTransient, pause } from "./link/calls.js";
import { Refusal } from "./link/requests.js";
import { onPlayerChange, player } from "./link/session.js";
import { onVisible } from "./visibility.js";

const RETRY_MS = 5000;
const MAX_DISMISSED_NOTICES = 100; // In one call, which must fit in a message.

const changes = new EventTarget();
let notices = [];
let following = null;

export const openNotices = () => notices;

/** The ids of the matches over days that wait for the player. */
export const waitingMatches = () =>
  notices
    .filter(({ kind }) => kind === "your-turn" || kind === "time-short")
    .map(({ match_id }) => match_id);

export function onInboxChange(listener, signal) {
  changes.addEventListener("change", () => listener(), { signal });
}

export function keepInboxOpen() {
  onPlayerChange(follow);
  onVisible(follow);
  follow();
}

export async function dismiss(chosen) {
  const [me, ids] = [player(), chosen.map(({ id }) => id)];
  while (ids.length)
    await callAs(me, "dismiss_notices", { ids: ids.splice(0, MAX_DISMISSED_NOTICES) });
}

function follow() {
  const me = player();
  if (following?.id === me?.id) return;
  following?.ending.abort();
  following = me && { id: me.id, ending: new AbortController() };
  if (notices.length) replace([]);
  if (me) stream(me, following.ending.signal);
}

async function stream(me, signal) {
  while (!signal.aborted) {
    try {
      await callAs(me, "watch_inbox", {}, { onItem: replace, signal });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Refusal)) throw error;
      // If it made way for a newer tab's stream, it waits until this tab is looked at again.
      if (!isTransient(error) || error.details.limit === "streams_per_player") break;
    }
    await pause(RETRY_MS);
  }
  if (!signal.aborted) following = null;
}

function replace(fresh) {
  notices = fresh;
  changes.dispatchEvent(new Event("change"));
}
