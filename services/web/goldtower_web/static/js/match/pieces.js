// Cards, dice and marks. Each element and each seat has a shape as well as a colour.

import { el, icon } from "../dom.js";
import { t } from "../words.js";

export const WILD = "*";

const ELEMENTS = { F: "fire", W: "water", E: "earth", A: "air", N: "none", [WILD]: "wild" };
const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // Places in a 3 × 3 grid.

export const elementOf = (text) => ELEMENTS[text[0]];
export const numberOf = (text) => text.slice(1);

export const cardName = (text) =>
  t("card", { element: t(`element.${elementOf(text)}`), number: numberOf(text) }).trim();

export function card(text) {
  const attributes = { "data-element": elementOf(text), role: "img", "aria-label": cardName(text) };
  return el("span.card", attributes, el("b", numberOf(text) || "?"), icon(elementOf(text)));
}

export const cardRow = (cards) => el("span.cards", cards.map(card));

export function die(face) {
  const pips = [...PIPS[face - 1]].map((place) =>
    el("i", { "--column": (place % 3) + 1, "--row": Math.floor(place / 3) + 1 }),
  );
  return el("span.die", { role: "img", "aria-label": face, "data-face": face }, pips);
}

export const landCount = ({ lands }, seat) =>
  Object.values(lands).filter(({ owner }) => owner === seat).length;

/** The word for a seat that its player has lost, or else false. */
export const lostSeat = ({ resigned, dropped }, seat) =>
  resigned.includes(seat) && t(dropped.includes(seat) ? "match.dropped" : "resigned");

export const seatMark = (seat) => el("span.mark", { "data-seat": seat }, icon(`seat${seat}`));

export const terrainPicture = (terrain) =>
  el("img.terrain", { src: `art/cells/${terrain}.svg`, alt: "", draggable: "false" });
