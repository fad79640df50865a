// What a newcomer is told: a guided match's lessons, and else a welcome until their first move.

import { el, refresh } from "../dom.js";
import { readStored, writeStored } from "../storage.js";
import { button } from "../widgets/buttons.js";
import { t } from "../words.js";

/** A view's guidance, unless the player has skipped this match's. */
export const guidanceOf = ({ guidance, match_id }) =>
  readStored("guide_skipped") === match_id ? null : guidance;

export class Guide {
  node = el("div.guide", { role: "status" });
  #onSkip;

  constructor(onSkip) {
    this.#onSkip = onSkip;
  }

  draw(view, isAsked) {
    const { seat, players, result, rules } = view.game;
    if (result && seat !== null) writeStored("has_played", true);
    const guidance = isAsked && guidanceOf(view);
    const isNew = players[seat]?.direction === null && !readStored("has_played") && !view.guidance;
    refresh(this.node, [guidance, isNew], () => {
      if (guidance) return this.#lesson(guidance.lesson, view.match_id);
      return isNew && el("p.welcome", t("match.welcome", { goal: rules.goal_money }));
    });
  }

  #lesson(lesson, matchId) {
    const skip = () => {
      writeStored("guide_skipped", matchId);
      this.#onSkip();
    };
    const text = el("p", lesson ? t(`lesson.${lesson}`) : t("tutorial.go_on"));
    return el(
      "div.lesson",
      { "data-lesson": lesson },
      text,
      button(".small", t("tutorial.skip"), skip),
    );
  }
}
