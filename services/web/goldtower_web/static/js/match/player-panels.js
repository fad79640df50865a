// One panel for each seat: cash against the goal, lands, hand, effects, catapult and clock.

import { el, icon, refresh } from "../dom.js";
import { itemName, nameLabel } from "../names.js";
import { signed, t } from "../words.js";
import { card, landCount, lostSeat, seatMark } from "./pieces.js";

export class PlayerPanels {
  #playerPanels;

  constructor(context, onSeat) {
    this.#playerPanels = context.names.map(
      (name, seat) => new PlayerPanel(seat, name, () => onSeat(seat)),
    );
    this.node = el(
      "section.player-panels",
      { "aria-label": t("match.players") },
      this.#playerPanels.map(({ node }) => node),
    );
  }

  /** By seat, the elements that show its time and its absence. */
  get faces() {
    return this.#playerPanels.map(({ clockFace, absenceFace }) => [clockFace, absenceFace]);
  }

  speechBubble(seat) {
    return this.#playerPanels[seat].speechBubble;
  }

  draw(game, seats) {
    for (const [seat, panel] of this.#playerPanels.entries()) panel.draw(game, seat, seats[seat]);
  }

  highlightTargets(seats) {
    for (const [seat, { node }] of this.#playerPanels.entries())
      node.classList.toggle("lit", seats.includes(seat));
  }
}

class PlayerPanel {
  clockFace = el("span.clock", { role: "timer" });
  absenceFace = el("span.tag.warning.absence");
  #effects = el("span.effects");
  speechBubble = el("p.speech", { role: "status" });
  #cash = el("div.cash");
  #playerFacts = el("div.player-facts");
  #money = null;

  constructor(seat, name, onclick) {
    const heading = el("div.name", seatMark(seat), nameLabel(name), this.#effects, this.clockFace);
    this.node = el(
      "div.player-panel",
      { "data-seat": seat, onclick },
      heading,
      this.#cash,
      this.#playerFacts,
      this.absenceFace,
      this.speechBubble,
    );
  }

  draw(game, seat, { missed_turn }) {
    const { money, cell: _, ...player } = game.players[seat];
    const change = money - (this.#money ?? money);
    const status = lostSeat(game, seat) || (missed_turn && t("days.missed"));
    this.#money = money;
    this.node.classList.toggle("to-act", game.to_act === seat);
    refresh(this.#cash, money, () => cash(money, game.rules.goal_money, change));
    const lands = landCount(game, seat);
    refresh(this.#playerFacts, [player, lands, status], () => playerFacts(player, lands, status));
    refresh(this.#effects, [player.catapult, player.effects], () => effects(player));
  }
}

function cash(money, goal, change) {
  const towardsGoal = {
    role: "img",
    "aria-label": t("match.of_goal", { money, goal }),
    "--filled": `${(100 * money) / goal}%`,
  };
  return [
    el("b.figure", money),
    el("span.meter", towardsGoal),
    change !== 0 &&
      el("span.change", { "aria-hidden": "true", "data-loss": change < 0 }, signed(change)),
  ];
}

const fact = (picture, label, value) =>
  el("span.fact", { role: "img", "aria-label": label, title: label }, icon(picture), value);

const playerFacts = ({ hand_size, item_count, direction }, lands, status) => [
  fact("land", t("match.lands", { count: lands }), lands),
  fact("cards", t("card_count", { count: hand_size }), hand_size),
  fact("items", t("item_count", { count: item_count }), item_count),
  direction && fact(direction, t(`direction.${direction}`)),
  status && el("span.tag.warning", status),
];

const effects = ({ catapult, effects: items }) => [
  catapult && el("span.fact", fact("catapult", t("match.catapult")), card(catapult)),
  items.map((item) =>
    fact(
      item,
      `${itemName(item)}: ${t(`item_does.${item}`)}`,
      el("span.item-name", itemName(item)),
    ),
  ),
];
