// The best moves, each with its reason. They stay until they are closed or the decision is over.

import { el, fill } from "../dom.js";
import { iconButton } from "../widgets/buttons.js";
import { t } from "../words.js";
import { flatMove } from "./draft.js";
import { fitButtons, moveButton } from "./move-buttons.js";

export class Hints {
  node = el("div.hints", { role: "group", "aria-label": t("choice.hints") });

  constructor() {
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit())).observe(this.node);
  }

  show(hints, game, context, play) {
    const offer = ({ move, chance, level }) =>
      moveButton(flatMove(move), game, context, play, { chance, level });
    const close = iconButton("close", t("close"), () => this.close());
    const note = hints.some(({ level }) => level) && el("p.level", t("choice.level_means"));
    fill(
      this.node,
      hints.length > 0 && [el("h2", t("choice.hints")), close, hints.map(offer), note],
    );
    this.#fit();
  }

  #fit() {
    fitButtons(this.node, ".move + .move, .level");
  }

  close() {
    fill(this.node);
  }
}
