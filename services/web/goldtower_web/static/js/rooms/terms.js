// What a room offers, in words: its clock, its house rules, and its players' ratings.

import { playerName } from "../names.js";
import { t } from "../words.js";

export const STANDARD_RULES = await (await fetch("standard-rules.json")).json();

export function termsOf({ rules, clock, hints_allowed, rated }) {
  const { turn_days, reserve_days, per_decision } = clock;
  const hasOwnBoard = rules.board.length > 0 && rules.board.join() !== STANDARD_RULES.board.join();
  const terms = [
    rated && t("room.rated"),
    t("room.goal", { goal: rules.goal_money }),
    turn_days
      ? t("days.a_turn", { count: turn_days })
      : t("room.a_decision", { seconds: per_decision }),
    reserve_days && t("days.of_reserve", { count: reserve_days }),
    rules.start_money !== null && t("house.starts_with", { amount: rules.start_money }),
    hasOwnBoard && t("house.own_board", { cells: rules.board.length }),
    rules.lock === "count" && t("house.lock"),
    rules.declare_goal && t("house.declare"),
    hints_allowed && t("room.hints"),
  ];
  return terms.filter(Boolean).join(" · ");
}

/** A player's name, and their rating if the room tells it. A provisional one ends in "?". */
export function ratedName({ ratings }, player, name = playerName(player)) {
  const rating = ratings[player.id];
  return rating ? `${name} · ${rating.value}${rating.provisional ? "?" : ""}` : name;
}
