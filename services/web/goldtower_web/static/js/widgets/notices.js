// Notices over the top of the page: refusals, confirmations, and the state of the link.

import { el, refresh } from "../dom.js";
import { Refusal } from "../link/requests.js";
import { go } from "../navigation.js";
import { hasText, language, onLanguageChange, t } from "../words.js";

const SHOWN_MS = 6000;
const REPORT_OUTAGE_MS = 1000; // Reconnecting to another replica takes less.
// The reasons that cover many rules, so that only the server's message says which was broken.
const BROAD_REASONS = [
  "BAD_REQUEST",
  "ILLEGAL_MOVE",
  "LIMIT_REACHED",
  "NAME_TAKEN",
  "PEOPLE_ONLY",
  "TOURNAMENT_CLOSED",
];

const container = () => document.querySelector(".notices");

export function notify(text) {
  const notice = el("p.notice.brief", text);
  container().append(notice);
  setTimeout(() => notice.remove(), SHOWN_MS);
}

onLanguageChange(() => {
  for (const notice of container().querySelectorAll(".brief")) notice.remove();
});

/** A notice that stays until it is hidden. `look` is a list of classes. */
export class LastingNotice {
  #node;
  #words = () => "";

  constructor(look) {
    this.#node = el(`p.notice${look}`);
    onLanguageChange(() => this.#draw());
  }

  /** Sets the text. `words` is a function, so that a change of language can call it again. */
  say(words) {
    this.#words = words;
    this.#draw();
  }

  show() {
    container().append(this.#node);
  }

  hide() {
    this.#node.remove();
  }

  #draw() {
    refresh(this.#node, this.#words(), this.#words);
  }
}

/** A refusal's message in the page's language, if it has one. */
export const serverMessage = ({ message, translations }) =>
  ({ en: message, ...translations })[language()];

export function explain(refusal) {
  const { reason, details } = refusal;
  if (reason === "ROOM_NOT_FOUND" && "closed" in details) return t("room.closed");
  const own = [`refusal.${reason}`, `invalid.${reason}`].find(hasText);
  const message = serverMessage(refusal);
  if (message && (!own || BROAD_REASONS.includes(reason))) return asSentence(message);
  const wait = details.retry_after_seconds;
  return t(own ?? "refused") + (wait ? t("retry_in", { seconds: wait }) : "");
}

function asSentence(message) {
  const text = message.replace(/^[a-z]/, (first) => first.toUpperCase()).replace(/[.。]$/, "");
  return t("sentence", { text });
}

export function report(error) {
  // frame.js shows why a session has ended.
  if (error.name === "AbortError" || error.reason === "NOT_SIGNED_IN") return;
  if (!(error instanceof Refusal)) throw error;
  if (error.reason === "ALREADY_IN_MATCH") go("match", error.details.match_id);
  notify(explain(error));
}

const outage = new LastingNotice(".outage");
let outageTimer = null;

export function showLinkState(isLinked, tabLimit) {
  if (isLinked) {
    clearTimeout(outageTimer);
    outageTimer = null;
    outage.hide();
  } else {
    outage.say(() => (tabLimit ? t(`limit.${tabLimit.setting}`, tabLimit) : t("reconnecting")));
    outageTimer ??= setTimeout(() => outage.show(), REPORT_OUTAGE_MS);
  }
}
