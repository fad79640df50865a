// The panels for the centre of the board: a cell, a battle, a janken, an item and the result.

import { el, icon } from "../dom.js";
import { cellName, itemName, nameLabel } from "../names.js";
import { t } from "../words.js";
import { cardRow, lostSeat, seatMark } from "./pieces.js";

const who = (seat, { names }) => el("p.who", seatMark(seat), nameLabel(names[seat]));

const meldOf = ({ cards, kind }) => el("div.meld", cardRow(cards), el("span", t(`meld.${kind}`)));

export function cellPanel(cell, land, isBlessed, context) {
  const title = el("h2", cellName(context.board, cell));
  if (!land) return el("div.panel", title, el("p", t(`terrain_does.${context.board[cell]}`)));
  const notes = [
    land.toll && t("toll", { amount: land.toll }),
    land.buried_count && t("cell.buried", { count: land.buried_count }),
    land.lock && t("locked_to", { kind: t(`meld.${land.lock}`) }),
    context.board[cell] === "reversed" && t("low_wins"),
    isBlessed && t("blessed"),
  ];
  const facts = el("p", notes.filter(Boolean).join(" · "));
  return el("div.panel", title, who(land.owner, context), meldOf(land.meld), facts);
}

export function battle(attacker, attack, land, context) {
  const side = (seat, meld, role) =>
    el(
      "div.side",
      { "data-seat": seat },
      el("div.row", el("b", role), who(seat, context)),
      meldOf(meld),
    );
  return el(
    "div.battle",
    side(attacker, attack, t("battle.attack")),
    el("span.versus", icon("battle")),
    side(land.owner, land.meld, t("battle.defence")),
  );
}

export function janken(round, context) {
  const side = (seat, thrown) => {
    const hand = thrown ? [icon(thrown), el("span", t(`throw.${thrown}`))] : el("b", "?");
    return el("div.side", { "data-seat": seat }, who(seat, context), el("div.throw", hand));
  };
  return el("div.janken", side(round.seat, round.throw), side(round.owner, round.owner_throw));
}

export const itemPanel = (item) =>
  el("div.panel.used-item", icon(item), el("h2", itemName(item)), el("p", t(`item_does.${item}`)));

export function seatPanel(seat, { money, effects }, lands, context) {
  const holdings = [t("money", { amount: money }), t("match.lands", { count: lands })];
  const effect = (item) => el("p", el("b", itemName(item)), " ", t(`item_does.${item}`));
  return el("div.panel", who(seat, context), el("p", holdings.join(" · ")), effects.map(effect));
}

/** `holdings` has each seat's cash and count of lands. */
export function podium({ places, scores, ending }, holdings, losses, context) {
  const seats = [...places.keys()].sort((one, other) => places[one] - places[other]);
  const rows = seats.map((seat) => {
    const [money, count] = holdings[seat];
    const medal = el("span.medal", { "data-place": places[seat] }, t(`place.${places[seat]}`));
    const sum = t("podium.sum", { money, count, worth: scores[seat] - money });
    const mark = lostSeat(losses, seat) && el("span.tag.warning", lostSeat(losses, seat));
    return el("li", medal, who(seat, context), mark, el("b", scores[seat]), el("small", sum));
  });
  const why = losses.resigned.length
    ? t("podium.resigned")
    : t("podium.scoring", { ending: t(`ending.${ending}`) });
  return el("div.panel.podium", icon("trophy"), el("ol", rows), el("p", why));
}
