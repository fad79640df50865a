// The fields for the house rules, and reading them. `chosen` has each field's value by its name.

import { el, refresh } from "../dom.js";
import { Refusal } from "../link/requests.js";
import { checkbox, input, select } from "../widgets/forms.js";
import { keysUnder, t } from "../words.js";
import { STANDARD_RULES } from "./terms.js";

const GOALS = [3500, 5000, 8000];
const [MIN_CELLS, MAX_CELLS] = [8, 64];

const terrainAt = (chosen, cell) =>
  chosen[`cell_${cell}`] ?? STANDARD_RULES.board[cell % STANDARD_RULES.board.length];

const cellsOf = (chosen) => [...Array(Number(chosen.cells || 0)).keys()];

export class HouseRuleFields {
  #board = el("div.own-board");
  #ownGoal;

  constructor(chosen) {
    const amount = (label, name) =>
      input(label, name, { required: false, inputmode: "numeric", value: chosen[name] });
    const goals = GOALS.map((amount) => [String(amount), t("money", { amount })]);
    const sizes = [...Array(MAX_CELLS + 1).keys()]
      .slice(MIN_CELLS)
      .map((cells) => [String(cells), t("house.own_board", { cells })]);
    const isChanged = ["start_money", "lock", "declare_goal", "cells"].some((name) => chosen[name]);
    this.#ownGoal = amount(t("house.own_goal"), "own_goal");
    this.nodes = [
      select(t("match.goal"), "goal", [...goals, ["", t("house.other")]], chosen.goal),
      this.#ownGoal,
      el(
        "details",
        { open: isChanged },
        el("summary", t("house.title")),
        amount(t("house.start_money"), "start_money"),
        checkbox(t("house.lock"), "lock", chosen.lock),
        checkbox(t("house.declare"), "declare_goal", chosen.declare_goal),
        select(t("match.board"), "cells", [["", t("house.standard")], ...sizes], chosen.cells),
        this.#board,
      ),
    ];
    this.draw(chosen);
  }

  draw(chosen) {
    const terrains = keysUnder("terrain").map((terrain) => [terrain, t(`terrain.${terrain}`)]);
    const field = (cell) =>
      select(t("house.cell", { cell }), `cell_${cell}`, terrains, terrainAt(chosen, cell));
    this.#ownGoal.hidden = Boolean(chosen.goal);
    refresh(this.#board, chosen.cells ?? "", () => cellsOf(chosen).map(field));
  }
}

export function readHouseRules(chosen) {
  return {
    goal_money: readAmount(chosen.goal || chosen.own_goal),
    start_money: chosen.start_money?.trim() ? readAmount(chosen.start_money) : null,
    lock: chosen.lock ? "count" : "kind",
    declare_goal: Boolean(chosen.declare_goal),
    ...(chosen.cells && { board: cellsOf(chosen).map((cell) => terrainAt(chosen, cell)) }),
  };
}

function readAmount(typed = "") {
  const digits = typed.normalize("NFKC").replace(/[\s,]/g, "");
  if (!/^\d{1,10}$/.test(digits)) throw new Refusal({ reason: "NO_AMOUNT" });
  return Number(digits);
}
