// What happened in a match since the player last looked, oldest first.

import { el, fill } from "../dom.js";
import { iconButton } from "../widgets/buttons.js";
import { t } from "../words.js";
import { eventsOf, isNarrated, isRepeat, sentence } from "./narration.js";

const MAX_LINES = 200;

export class Recap {
  node = el("div.recap", { hidden: true });
  #context;
  #kept;

  /** `kept` has the match's `steps`. It keeps what is shown, across a change of language. */
  constructor(context, kept) {
    this.#context = context;
    this.#kept = kept;
    this.#draw();
  }

  /** Shows the steps after `seq` and after the player's own last move, besides any still shown. */
  showAfter(seq) {
    const { steps, recap = [] } = this.#kept;
    const own = steps.findLast(({ cause, seat }) => cause === "move" && seat === this.#context.you);
    const seen = Math.max(seq, own?.seq ?? 0, recap.at(-1)?.seq ?? 0);
    const unseen = steps.filter((step) => step.seq > seen && step.cause !== "deal");
    this.#kept.recap = [...recap, ...unseen];
    this.#draw();
  }

  close() {
    this.#kept.recap = [];
    this.#draw();
  }

  #draw() {
    const events = (this.#kept.recap ?? []).flatMap(eventsOf).filter(isNarrated);
    const lines = events
      .filter((event, index) => !isRepeat(event, events[index - 1]))
      .slice(-MAX_LINES)
      .map((event) => el("p", { "data-seat": event.seat }, sentence(event, this.#context)));
    const title = t("match.since");
    this.node.hidden = !lines.length;
    fill(
      this.node,
      lines.length > 0 && [
        el("h2", title),
        iconButton("close", t("close"), () => this.close()),
        el("div.lines", { role: "group", tabindex: 0, "aria-label": title }, lines),
      ],
    );
  }
}
