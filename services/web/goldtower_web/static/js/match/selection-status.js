// The line under the hand: what the picked cards are and whether they win, or what an item does.

import { el, fill } from "../dom.js";
import { call, tolerate } from "../link/calls.js";
import { itemName } from "../names.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";
import { distinct } from "./draft.js";
import { cardName } from "./pieces.js";

const CONTESTS = ["toll", "battle"];

export class SelectionStatus {
  node = el("p.selection", { role: "status" });
  #asking = new AbortController();

  /** Describes the draft's selection. `phase` is null while it is another player's move. */
  draw(draft, phase) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const legalKinds = distinct(draft.moves.map(({ meld_kind }) => meld_kind));
    if (draft.item) this.#explainItem(draft);
    else if (legalKinds.length) this.#say(meldNames(legalKinds), winning(phase), "good");
    else if (!draft.picked.size) fill(this.node);
    else if (draft.moves.some(({ verb }) => verb === "tuck"))
      this.#say(cardName(draft.cards[0]), t("selection.tucks"), "good");
    else if (phase === "catapult") fill(this.node, !draft.moves.length && t("selection.no_shot"));
    else this.#nameOtherCards(draft.cards, phase).catch(report);
  }

  #explainItem(draft) {
    const when = draft.canUse(draft.item) ? "" : t("selection.not_now");
    this.#say(itemName(draft.item), t(`item_does.${draft.item}`) + when, "");
  }

  async #nameOtherCards(cards, phase) {
    fill(this.node);
    const { signal } = this.#asking;
    const kinds = await call("meld_kinds", { cards }, { signal }).catch(tolerate("LIMIT_REACHED"));
    if (!kinds) return; // The buttons work without it.
    if (!kinds.length) this.#say(t("selection.no_meld"), t("selection.what_a_meld_is"), "bad");
    else if (CONTESTS.includes(phase)) this.#say(meldNames(kinds), t("selection.loses"), "bad");
    else this.#say(meldNames(kinds), phase && t("selection.not_here"), "");
  }

  #say(subject, remark, tone) {
    fill(this.node, el("b", { "data-tone": tone }, subject), " ", remark);
  }
}

const meldNames = (kinds) => kinds.map((kind) => t(`meld.${kind}`)).join(" / ");

function winning(phase) {
  if (phase === "claim") return t("selection.claims");
  return t(CONTESTS.includes(phase) ? "selection.wins" : "selection.strengthens");
}
