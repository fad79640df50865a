// The buttons for a move being drafted: what is still to choose, and the legal moves that match it.

import { el } from "../dom.js";
import { nameLabel } from "../names.js";
import { phrase, t } from "../words.js";
import { distinct, wildNumbers } from "./draft.js";
import { moveButton } from "./move-buttons.js";
import { card, seatMark } from "./pieces.js";

const MAX_SUGGESTIONS = 4;
const DECLINING = ["pass", "pay", "yield"];

/** `actions` has `play(move)`, `aim(target)` and `declare(numbers)`. `guided` is a move's text. */
export function choices(draft, { game, suggestions }, context, actions, guided) {
  const offer = (move, isPrimary) => {
    const isGuided = move.text === guided;
    const look = `${(guided ? isGuided : isPrimary) ? ".primary" : ""}${isGuided ? ".guided" : ""}`;
    return moveButton(move, game, context, actions.play, { look });
  };
  const { standing, moves } = draft;
  const aiming = targetQuestion(moves, context, actions.aim);
  const ready = aiming ? [] : settled(moves, draft.wilds);
  const suggested = (draft.hasPick ? [] : draft.suggested(guided ? [guided] : suggestions))
    .filter((move) => !standing.includes(move))
    .slice(0, MAX_SUGGESTIONS);
  const isObvious = ({ verb }) =>
    draft.isBlank && (game.legal_moves.length === 1 || !DECLINING.includes(verb));
  return [
    suggested.length > 0 &&
      el(
        "div.suggested",
        !guided && el("p.legend", t("choice.suggested")),
        suggested.map((move) => offer(move, false)),
      ),
    el(
      "div.row",
      aiming ?? wildQuestion(draft, actions.declare),
      ready.map((move) => offer(move, true)),
      standing.map((move) => offer(move, isObvious(move))),
    ),
  ];
}

function targetQuestion(moves, { names }, aim) {
  const seats = distinct(moves.map(({ seat }) => seat));
  const target = (seat) =>
    el(
      "button.button.target",
      { onclick: () => aim({ seat }) },
      seatMark(seat),
      nameLabel(names[seat]),
    );
  if (seats.length > 1) {
    const label = { role: "group", "aria-label": t("choice.seat") };
    return el("div.question.seats", label, seats.map(target));
  }
  if (distinct(moves.map(({ cell }) => cell)).length < 2) return null;
  const shot = moves[0].preview.land?.shot;
  return el("p.question", shot ? phrase("choice.shot", { card: card(shot) }) : t("choice.cell"));
}

/** Whether a wild's number is all that tells a move from another. */
const hasTwin = (move, moves) => moves.some((each) => each !== move && each.verb === move.verb);

const settled = (moves, wilds) =>
  moves.filter((move) => !hasTwin(move, moves) || wildNumbers(move) === wilds);

function wildQuestion({ moves, wilds }, declare) {
  const numbers = distinct(moves.filter((move) => hasTwin(move, moves)).map(wildNumbers));
  const option = (value) => el("option", { value, selected: value === wilds }, value || "?");
  const attributes = { "data-key": "wilds", onchange: ({ target }) => declare(target.value) };
  const select = el("select", attributes, ["", ...numbers].map(option));
  return numbers.length > 0 && el("label.question.field", el("span", t("choice.wild")), select);
}
