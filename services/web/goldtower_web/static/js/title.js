// The tab's title: how many turns wait, and whether a move or an answer is asked for.

import { onInboxChange, waitingMatches } from "./inbox.js";
import { t } from "./words.js";

const alerts = new Set();
let isAsked = false;

export function showInTitle(mustAct) {
  isAsked = mustAct;
  const key = [...alerts].at(-1) ?? (mustAct && "match.title_your_move");
  const title = key ? t(key, { title: t("title") }) : t("title");
  const count = waitingMatches().length;
  document.title = count ? `(${count}) ${title}` : title;
}

/** Turns on or off an alert that outlasts a screen. `key` names its text. */
export function alertInTitle(key, isOn) {
  if (isOn) alerts.add(key);
  else alerts.delete(key);
  showInTitle(isAsked);
}

onInboxChange(() => showInTitle(isAsked));
