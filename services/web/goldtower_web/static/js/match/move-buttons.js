// A move's button: its cards, its verb, and what follows.

import { el, icon } from "../dom.js";
import { itemName } from "../names.js";
import { t } from "../words.js";
import { consequences, percent } from "./consequences.js";
import { cardRow } from "./pieces.js";

/** `look` is a list of classes. The other options are those of `moveLabel`. */
export function moveButton(move, game, context, play, { look = "", ...options } = {}) {
  return el(
    `button.button.move${look}`,
    { "data-move": move.text, "data-key": move.text, onclick: () => play(move) },
    moveLabel(move, game, context, options),
  );
}

/** A move with a `chance` of winning always gives a reason, and may be `level` with the best. */
export function moveLabel(move, game, context, { chance = null, level = false } = {}) {
  const picture = move.verb === "roll" ? "die" : (move.item ?? move.direction ?? move.throw);
  const notes = consequences(move, game, context);
  if (chance !== null && !notes.length) notes.push(t("preview.free"));
  const parts = notes.map((note, index) => [index > 0 && " · ", note]);
  return [
    picture && icon(picture),
    move.cards.length > 0 && cardRow(move.cards),
    el(
      "span.move-text",
      el(
        "span",
        verb(move),
        move.meld_kind && el("span.kind", ` · ${t(`meld.${move.meld_kind}`)}`),
      ),
      notes.length > 0 && el("small", parts),
    ),
    chance !== null && el("b.odds", percent(chance), level && el("span", t("choice.level"))),
  ];
}

/** Hides the last of the buttons that `selector` finds in `node`, until the rest fit in it. */
export function fitButtons(node, selector) {
  const buttons = [...node.querySelectorAll(selector)];
  for (const button of buttons) button.hidden = false;
  while (buttons.length && node.scrollHeight > node.clientHeight) buttons.pop().hidden = true;
}

function verb(move) {
  if (move.direction) return t(`direction.${move.direction}`);
  if (move.throw) return t(`throw.${move.throw}`);
  return t(`verb.${move.verb}`, { item: move.item && itemName(move.item) });
}
