// How much of each seat's result came from luck, and how much from choices.

import { el } from "../dom.js";
import { seatMark } from "../match/pieces.js";
import { nameLabel } from "../names.js";
import { signed, t } from "../words.js";

export function luckAndSkill(seats, { names }) {
  const row = (figures, seat) =>
    el("li", el("h3", seatMark(seat), nameLabel(names[seat])), split(figures));
  return el(
    "section.findings.split",
    el("h2", t("review.split")),
    el("p", t("review.split_means")),
    el("ul", seats.map(row)),
    el("p.faint", t("review.lost_means")),
  );
}

function split(seat) {
  const [start, luck, result] = [seat.start, seat.luck, seat.result].map((each) =>
    Math.round(100 * each),
  );
  const skill = result - start - luck; // So that the rounded figures still add up.
  const figure = (label, text, sign = 0) =>
    el("div", el("dt", t(label)), el("dd", { "data-sign": Math.sign(sign) }, text));
  return el(
    "dl",
    figure("review.start", start),
    figure("review.luck", signed(luck), luck),
    figure("review.skill", signed(skill), skill),
    figure("review.result", `= ${result}`),
    figure("review.lost", seat.choices ? ((100 * seat.lost) / seat.choices).toFixed(1) : "–"),
  );
}
