// Events in words. The past tense reads the same for "you" as for a name.

import { cellName, itemName } from "../names.js";
import { phrase, t } from "../words.js";
import { card, cardRow } from "./pieces.js";

const MAX_TIES = 5;

/** Maps a kind of event to its sentence's key, and any blanks beyond the usual ones. */
const SENTENCES = {
  turn_started: () => ["event.turn"],
  rolled: ({ dice }) => ["event.rolled", { dice: dice.join(" + ") }],
  direction_chosen: ({ direction }) => [
    "event.set_off",
    { direction: t(`direction.${direction}`) },
  ],
  walked: ({ cells }, { board }) => ["event.stopped", { place: cellName(board, cells.at(-1)) }],
  earned: ({ item, landmark }) => [
    "event.earned",
    { source: item ? itemName(item) : t("the_landmark", { terrain: t(`terrain.${landmark}`) }) },
  ],
  drew: (event) => ["event.drew", { haul: haul(event) }],
  paid: ({ item, seat, payee }, context) =>
    item
      ? ["event.took_money", { name: context.names[payee], other: whom(context, seat) }]
      : ["event.paid", { other: whom(context, payee) }],
  toll_waived: () => ["event.toll_waived"],
  effect_ended: ({ seat }, context) => ["event.wore_off", { other: whom(context, seat) }],
  passed: () => ["event.passed"],
  claimed: () => ["event.claimed"],
  strengthened: () => ["event.strengthened"],
  tucked: (event) => ["event.tucked", { card: event.card ? card(event.card) : t("event.a_card") }],
  attacked: () => ["event.attacked"],
  yielded: () => ["event.yielded"],
  land_taken: ({ victim }, context) => ["event.took_land", { other: whom(context, victim) }],
  catapult_loaded: (event) => ["event.loaded", { card: card(event.card) }],
  catapult_fired: (event) => ["event.fired", { card: card(event.card) }],
  item_used: ({ target, cell }, context) => [
    "event.used",
    {
      on: target === null ? "" : t("event.used_on", { other: whom(context, target) }),
      at: cell === null ? "" : t("event.used_at", { cell: cellName(context.board, cell) }),
    },
  ],
  stole: (event, context) => [
    "event.stole",
    { haul: haul(event), other: whom(context, event.victim) },
  ],
  threw: (event) => [
    "event.threw",
    { throw: t(event.throw ? `throw.${event.throw}` : "event.a_throw") },
  ],
  throws_shown: (event, context) => [
    "event.throws",
    {
      throw: t(`throw.${event.throw}`),
      other: whom(context, event.owner),
      other_throw: t(`throw.${event.owner_throw}`),
      verdict: jankenVerdict(event, context),
    },
  ],
  declared: () => ["event.declared"],
  resigned: () => ["event.resigned"],
  game_ended: ({ result }) => ["event.game_over", { ending: t(`ending.${result.ending}`) }],
  "time-out": () => ["event.time_out"],
  absence: () => ["event.absence"],
  comeback: () => ["event.comeback"],
};

/** A step's events, led by its cause, so that a time-out is narrated like an event. */
export const eventsOf = ({ cause, seat, events }) => [{ kind: cause, seat }, ...events];

/** Whether an event gets a sentence. Redundant events and unknown kinds do not. */
export const isNarrated = (event) => event.kind in SENTENCES && event.stopped !== false;

/** Whether the line before says it all: passing at a stop, and then at its catapult, is one line. */
export const isRepeat = (event, before) => event.kind === "passed" && before?.kind === "passed";

export function sentence(event, context) {
  const [key, blanks] = SENTENCES[event.kind](event, context);
  const { seat, amount, item, cell, meld } = event;
  return phrase(key, {
    name: context.names[seat],
    amount,
    item: item && itemName(item),
    cell: Number.isInteger(cell) && cellName(context.board, cell),
    meld:
      meld && phrase("event.meld", { cards: cardRow(meld.cards), kind: t(`meld.${meld.kind}`) }),
    ...blanks,
  });
}

const whom = ({ names, you }, seat) => (seat === you ? t("event.you") : names[seat]);

function jankenVerdict({ winner, ties }, context) {
  if (winner !== null) return t("event.janken_won", { other: whom(context, winner) });
  return t(ties < MAX_TIES ? "event.janken_tie" : "event.janken_last_tie");
}

function haul({ cards, card_count, items, item_count }) {
  const named = items.map((item) => t("event.the_item", { item: itemName(item) })).join(t("comma"));
  const first = cards.length
    ? cardRow(cards)
    : card_count && t("card_count", { count: card_count });
  const second = named || (item_count && t("item_count", { count: item_count }));
  if (first && second) return phrase("event.both", { first, second });
  return first || second || t("event.nothing");
}
