// The prompt for each phase. It explains the phase, so a new player needs no rules first.

import { cellName } from "../names.js";
import { t } from "../words.js";
import { cellAtStake } from "./consequences.js";

export function prompt(game) {
  const { cell, catapult } = game.players[game.turn];
  const isForced = game.legal_moves.length === 1;
  const canUseItem = game.legal_moves.some(({ move }) => move.item);
  const isDefending = game.seat !== game.turn;
  const isWaived = game.legal_moves.some(({ preview }) => preview.waived_by);
  const stake = cellName(game.rules.board, cellAtStake(game) ?? cell);
  const variants = {
    start:
      (game.legal_moves.some(({ meld_kind }) => meld_kind) && "dictate") || (canUseItem && "items"),
    toll: (isWaived && "waived") || (isForced && "must_pay"),
    battle: isDefending ? (isForced && "must_lose") || "defend" : isForced && "must_yield",
    janken: isDefending && "defend_janken",
    catapult: (isForced && "nothing") || (catapult && "fire"),
    landmark: isForced && "nothing_to_strengthen",
    claim: isForced && "nothing",
    "own-land": isForced && "nothing",
  };
  return t(`phase.${variants[game.phase] || game.phase}`, { cell: stake }) + landRule(game, cell);
}

function landRule({ phase, rules, lands }, cell) {
  if (!["claim", "own-land", "toll", "battle"].includes(phase)) return "";
  if (rules.board[cell] === "reversed") return t("land_rule.reversed");
  if (rules.board[cell] !== "locked") return "";
  const lock = lands[cell]?.lock;
  if (rules.lock === "count") return t("land_rule.same_count");
  return lock ? t("land_rule.locked", { kind: t(`meld.${lock}`) }) : t("land_rule.will_lock");
}
