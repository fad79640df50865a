// What a move will do, in words. It all comes from the move's preview: the page knows no rules.

import { el } from "../dom.js";
import { cellName, itemName, nameLabel } from "../names.js";
import { phrase, signed, t } from "../words.js";
import { card, seatMark } from "./pieces.js";

export const percent = (chance) => `${Math.round(100 * chance)}%`;

/** A list of short phrases. */
export function consequences(move, game, context) {
  const { is_wasted, waived_by, cards_gained, items_gained, effect_on, result } = move.preview;
  return [
    is_wasted && el("strong", t("preview.wasted")),
    waived_by && t("preview.waived", { item: itemName(waived_by) }),
    ...cash(move.preview.cash, context),
    cards_gained > 0 && `+${t("card_count", { count: cards_gained })}`,
    items_gained > 0 && `+${t("item_count", { count: items_gained })}`,
    effect_on !== null && phrase("preview.effect", { name: who(effect_on, context) }),
    move.seat !== null && effect_on === null && !move.preview.land && who(move.seat, context),
    ...land(move, game, context),
    ...stake(move, game, context),
    ...(move.direction ? arrival : reach)(move.preview.stops, context),
    result && el("strong", t("preview.ends", { place: t(`place.${result.places[context.you]}`) })),
  ].filter(Boolean);
}

/** The cell that the viewer's decision may lose or win, in a battle or in janken. */
export function cellAtStake({ legal_moves, phase }) {
  if (phase !== "battle" && phase !== "janken") return null;
  const lands = legal_moves.map(({ preview }) => preview.stake ?? preview.land);
  return lands.find(Boolean)?.cell ?? null;
}

/** The cell, the seat and the stops that show a move on the board. `here` is its player's cell. */
export function marksOf({ cell, seat, preview: { land, stake, stops } }, here) {
  const arrival = stops.length === 1 ? stops[0].cell : null;
  const aim = cell ?? land?.cell ?? stake?.cell ?? arrival;
  const lit = aim ?? (seat === null && !stops.length ? here : null);
  return { cells: [lit], cell: lit, seats: [seat], stops };
}

const who = (seat, { names }) => el("span.named", seatMark(seat), nameLabel(names[seat]));

function cash(changes, { you }) {
  return changes[you] ? [t("money", { amount: signed(changes[you]) })] : [];
}

/** A land as it lies now: where, whose, and under which meld. */
function target(cell, { lands }, context) {
  const { owner, meld } = lands[cell];
  const blanks = { cell: cellName(context.board, cell), name: who(owner, context) };
  return phrase("preview.target", { ...blanks, meld: t(`meld.${meld.kind}`) });
}

function land({ preview: { land: after }, item, cell: aimedAt }, game, context) {
  if (!after) return [];
  const { cell, owner, toll, shot } = after;
  const [before, name] = [game.lands[cell], cellName(context.board, cell)];
  if (before?.owner === context.you && owner !== context.you)
    return [el("strong", t("preview.lose", { cell: name }))];
  const isElsewhere = aimedAt !== null && cell !== game.players[game.turn].cell;
  return [
    item || shot ? target(cell, game, context) : isElsewhere && name,
    shot && phrase("preview.shot", { card: card(shot) }),
    before && before.owner !== owner && t("preview.yours"),
    t("toll", { amount: before && before.toll !== toll ? `${before.toll}→${toll}` : toll }),
  ];
}

function stake({ preview: { stake: after }, item }, game, context) {
  if (!after) return [];
  const cell = cellName(context.board, after.cell);
  if (after.owner !== context.you) return [t("preview.at_risk", { cell })];
  return [item && target(after.cell, game, context), t("preview.if_won", { toll: after.toll })];
}

const arrival = (stops, { board }) =>
  stops.flatMap(({ cell, toll }) => [
    `→ ${cellName(board, cell)}`,
    toll > 0 && t("toll", { amount: toll }),
  ]);

function reach(stops) {
  if (!stops.length) return [];
  const chanceOf = (some) => percent(some.reduce((sum, { chance }) => sum + chance, 0));
  const dear = stops.filter(({ toll }) => toll > 0);
  const last = stops.filter(({ ends_game }) => ends_game);
  const most = Math.max(...stops.map(({ toll }) => toll));
  return [
    dear.length ? t("preview.tolls", { chance: chanceOf(dear), most }) : t("preview.no_toll"),
    last.length > 0 && el("strong", t("preview.may_end", { chance: chanceOf(last) })),
  ];
}
