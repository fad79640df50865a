// Leaving a queue or a room. The request is stored, so it outlives its screen and a reload. The
// player is told that they have left only once the server has confirmed it.

import { callAs, isTransient, pause } from "./link/calls.js";
import { openMatch } from "./live-match.js";
import { onChangeInAnotherTab, readStored, writeStored } from "./storage.js";
import { LastingNotice, notify, report } from "./widgets/notices.js";
import { t } from "./words.js";

const RETRY_MS = 1000;

const notice = new LastingNotice(".leaving");
let underWay = Promise.resolve();
let unanswered = 0;

const stored = () => readStored("departures") ?? [];
const others = (departure) =>
  stored().filter((each) => JSON.stringify(each) !== JSON.stringify(departure));

/** Starts leaving. `call` is "cancel_search" or "leave_room". */
export function depart(player, call, parameters) {
  const departure = { player, call, parameters };
  writeStored("departures", [...others(departure), departure]);
  underWay = Promise.all([underWay, carryOut(departure)]);
}

export function resumeDepartures() {
  for (const { player, call, parameters } of stored()) depart(player, call, parameters);
}

/** Resolves once all departures are done. Await it before joining, or a late one undoes the join. */
export const departed = () => underWay;

/** Calls `react` with the parameters of each departure that another tab has under way. */
export function onDepartureInAnotherTab(react) {
  onChangeInAnotherTab("departures", (all) => {
    for (const { parameters } of all ?? []) react(parameters);
  });
}

async function carryOut(departure) {
  notice.say(() => `${t("leaving.title")} ${t("leaving.text")}`);
  notice.show();
  unanswered++;
  try {
    const matchId = await untilAnswered(departure);
    notify(t(matchId ? "too_late_to_cancel" : `leaving.${departure.call}`));
    if (matchId) openMatch(matchId);
  } catch (error) {
    report(error);
  } finally {
    if (!--unanswered) notice.hide();
    writeStored("departures", others(departure));
  }
}

async function untilAnswered({ player, call, parameters }) {
  while (true) {
    try {
      return await callAs(player, call, parameters);
    } catch (error) {
      if (!isTransient(error)) throw error;
      await pause(RETRY_MS);
    }
  }
}
