// Choosing anew at a mistake, with a match's controls, and seeing how that compares.

import { el, fill, icon } from "../dom.js";
import { player } from "../link/session.js";
import { percent } from "../match/consequences.js";
import { Controls } from "../match/controls.js";
import { flatMove } from "../match/draft.js";
import { moveLabel } from "../match/move-buttons.js";
import { MatchRenderer } from "../match/renderer.js";
import { seatNames } from "../names.js";
import { address } from "../navigation.js";
import { button } from "../widgets/buttons.js";
import { t } from "../words.js";

const LEVEL = 0.01; // Chances closer than this count as equal.

export class SecondTry {
  #matchId;
  #kept;
  #renderer;
  #controls;
  #tries = 0;
  #task = el("p.welcome");
  #comparison = el("div.hints.comparison", {
    role: "group",
    tabindex: 0,
    "aria-label": t("review.comparison"),
  });
  #showBetter = button(".small", [icon("hint"), t("review.better")], () => this.#reveal(), {
    "aria-label": t("review.show_better"),
  });

  /** `kept` has the `mistake`, the `seats`, the move `tried`, and whether the better one is shown. */
  constructor(matchId, kept) {
    [this.#matchId, this.#kept] = [matchId, kept];
    const { view } = kept.mistake;
    const toolbar = el("div.toolbar", this.#backLink(".small"));
    const actions = {
      play: ({ text }) => this.#try(view.legal_moves.findIndex((each) => each.text === text)),
      skip: () => {},
      more: () => toolbar.scrollIntoView(),
    };
    this.#renderer = new MatchRenderer(view, kept.seats, (target) => this.#controls.aim(target));
    this.#controls = new Controls(this.#renderer, actions, this.#showBetter);
    this.#controls.skipButton.hidden = true;
    this.node = this.#renderer.layOut(this.#controls.node, toolbar, [this.#task, this.#comparison]);
    this.node.classList.add("second-try");
  }

  draw() {
    const { tried = null, isBetterShown } = this.#kept;
    const isAsking = tried === null && !isBetterShown;
    this.#showBetter.hidden = !isAsking;
    this.#renderer.stopInspecting();
    this.#renderer.draw();
    if (isAsking) this.#ask();
    else this.#compare(tried, isBetterShown);
  }

  #ask() {
    const { mistake, seats } = this.#kept;
    const { view: game, suggestions, moves_played } = mistake;
    const blanks = { number: moves_played + 1, name: seatNames(seats)[game.seat] };
    const isOwn = seats[game.seat].player_id === player()?.id;
    fill(this.#task, t(isOwn ? "review.choose_anew" : "review.choose_for", blanks));
    fill(this.#comparison);
    const decision = { id: ++this.#tries };
    this.#controls.ask({ match_id: this.#matchId, decision, game, suggestions });
  }

  #compare(tried, isBetterShown) {
    const { mistake } = this.#kept;
    const { view, chances, played, better } = mistake;
    const moveAt = (index) => flatMove(view.legal_moves[index]);
    const row = (title, index) => [
      el("h2", t(title)),
      el(
        "div.move",
        moveLabel(moveAt(index), view, this.#renderer.context, { chance: chances[index] }),
      ),
    ];
    const isNew = tried !== null && tried !== played && !(isBetterShown && tried === better);
    fill(this.#task);
    fill(
      this.#comparison,
      isBetterShown && row("review.better", better),
      isNew && row("review.tried", tried),
      row("review.played", played),
    );
    const blanks = { chance: tried, played, best: better };
    for (const name in blanks) blanks[name] = percent(chances[blanks[name]]);
    const words = t(isBetterShown ? "review.shown" : verdict(mistake, tried), blanks);
    this.#controls.wait(view, words, this.#nextSteps(isBetterShown || tried === better));
    this.#controls.pointOut(moveAt(isBetterShown ? better : tried), view.players[view.turn].cell);
    this.#controls.focusPrompt();
  }

  #nextSteps(isBetterKnown) {
    const { next } = this.#kept.mistake;
    const onward = { href: address("mistake", this.#matchId, next) };
    return el(
      "div.next-steps",
      button("", t("review.try_again"), () => this.#try(null)),
      !isBetterKnown && button("", t("review.show_better"), () => this.#reveal()),
      next !== null && el("a.button", onward, t("review.next")),
      this.#backLink(""),
    );
  }

  #backLink(look) {
    const href = address("review", this.#matchId, this.#kept.mistake.moves_played);
    return el(`a.button${look}`, { href }, t("review.back"));
  }

  #try(tried) {
    Object.assign(this.#kept, { tried, isBetterShown: false });
    this.draw();
  }

  #reveal() {
    this.#kept.isBetterShown = true;
    this.draw();
  }
}

/** The key of the words that compare a move with the one played and with the best. */
function verdict({ chances, played, better }, tried) {
  const gain = chances[tried] - chances[played];
  if (tried === played) return "review.tried_played";
  if (chances[better] - chances[tried] < LEVEL) return "review.tried_best";
  if (Math.abs(gain) < LEVEL) return "review.tried_level";
  return gain > 0 ? "review.tried_better" : "review.tried_worse";
}
