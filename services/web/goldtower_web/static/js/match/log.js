// The list of what has happened in the match.

import { el } from "../dom.js";
import { t } from "../words.js";
import { isNarrated, isRepeat, sentence } from "./narration.js";

const KEPT_LINES = 200;

export class Log {
  node = el("div.log", { role: "log", tabindex: 0, "aria-label": t("match.log") });
  #context;
  #unwritten = [];
  #previous = null;

  constructor(context) {
    this.#context = context;
  }

  add(event) {
    if (!isNarrated(event)) return;
    if (!isRepeat(event, this.#previous)) this.#unwritten.push(event);
    this.#previous = event;
  }

  clear() {
    [this.#unwritten, this.#previous] = [[], null];
    this.node.replaceChildren();
  }

  /** Adds the new lines on top, where a phone shows them without scrolling. */
  draw() {
    for (const event of this.#unwritten.splice(0).slice(-KEPT_LINES)) {
      const facts = { "data-seat": event.seat, "data-event": event.kind };
      this.node.prepend(el("p", facts, sentence(event, this.#context)));
    }
    while (this.node.children.length > KEPT_LINES) this.node.lastChild.remove();
  }
}
