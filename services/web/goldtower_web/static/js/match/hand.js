// The player's own cards and items.

import { el, icon, refresh } from "../dom.js";
import { itemName } from "../names.js";
import { t } from "../words.js";
import { undeclared } from "./draft.js";
import { card } from "./pieces.js";

export class Hand {
  #cards = el("div.hand", { role: "group", "aria-label": t("match.hand") });
  #items = el("div.items", { role: "group", "aria-label": t("match.items") });
  #onCard;
  #onItem;
  node = el("div.holdings", { "data-repeats": true }, this.#cards, this.#items);

  constructor(onCard, onItem) {
    this.#onCard = onCard;
    this.#onItem = onItem;
  }

  /** `guided` is the move whose cards or item are to be pointed out. */
  draw(draft, guided) {
    this.#cards.style.setProperty("--half", Math.ceil(draft.hand.length / 2));
    refresh(this.#cards, draft.hand, () =>
      draft.hand.map((text, place) => this.#card(text, place)),
    );
    refresh(this.#items, draft.items, () => draft.items.map((item) => this.#item(item)));
    const unmarked = guided?.cards.map(undeclared) ?? []; // The two wilds look alike.
    for (const [place, node] of [...this.#cards.children].entries()) {
      const at = unmarked.indexOf(node.dataset.key);
      if (at >= 0) unmarked.splice(at, 1);
      node.ariaPressed = draft.picked.has(place);
      node.classList.toggle("guided", at >= 0);
    }
    for (const node of this.#items.children) {
      node.ariaPressed = node.dataset.key === draft.item;
      node.classList.toggle("guided", guided?.item === node.dataset.key);
      node.classList.toggle("usable", draft.canUse(node.dataset.key));
    }
  }

  #card(text, place) {
    return el("button", { "data-key": text, onclick: () => this.#onCard(place) }, card(text));
  }

  #item(item) {
    const attributes = {
      "data-key": item,
      title: t(`item_does.${item}`),
      onclick: () => this.#onItem(item),
    };
    return el("button.item", attributes, icon(item), el("span", itemName(item)));
  }
}
