// The centre of the board: the decks, and a panel with the details of what is happening.

import { el, icon, refresh } from "../dom.js";
import { t } from "../words.js";
import { battle, cellPanel, itemPanel, janken, podium, seatPanel } from "./detail-panels.js";
import { isNarrated, sentence } from "./narration.js";
import { die, landCount } from "./pieces.js";

const SHOWN_UNTIL_THE_NEXT = ["rolled", "item_used", "throws_shown"];
const LOW_DECK = 20; // Cards: about the last lap of a table of four.

export class BoardCentre {
  #context;
  #decks = el("div.decks");
  #detail = el("div.detail");
  #caption = el("p.caption", { "aria-hidden": "true" }); // The log reads it out.
  #highlight = null;
  #lastNarrated = null;
  #count = 0; // Tells two equal rolls apart.
  notes = el("div.notes");
  inspected = null; // A touched `{cell}` or `{seat}`.

  constructor(context, onTouch) {
    this.#context = context;
    this.node = el("div.board-centre", this.#decks, this.#detail, this.#caption, this.notes);
    this.#detail.addEventListener("click", onTouch);
  }

  note(event) {
    if (SHOWN_UNTIL_THE_NEXT.includes(event.kind))
      this.#highlight = { ...event, count: ++this.#count };
    if (event.kind === "turn_started") this.#highlight = null;
    if (isNarrated(event)) this.#lastNarrated = event;
    this.inspected = null;
  }

  clear() {
    this.#highlight = this.#lastNarrated = null;
  }

  draw(game) {
    refresh(this.#decks, [game.deck_size, game.item_deck_size, !game.result], () => decks(game));
    this.node.classList.toggle("inspecting", this.inspected !== null);
    const [show, ...facts] = this.#subject(game);
    refresh(this.#detail, [show.name, facts], () => show(...facts, this.#context));
    const event = this.#lastNarrated;
    refresh(this.#caption, event, () => event && el("span", sentence(event, this.#context)));
  }

  /** What to show, and the facts that it is drawn from. */
  #subject(game) {
    const here = game.players[game.turn].cell;
    const ofCell = (cell) => [cellPanel, cell, game.lands[cell], game.blessed === cell];
    const highlight = this.#highlight;
    const { cell, seat } = this.inspected ?? {};
    if (cell !== undefined) return ofCell(cell);
    if (seat !== undefined) return [seatPanel, seat, game.players[seat], landCount(game, seat)];
    if (game.result) {
      const holdings = game.players.map(({ money }, each) => [money, landCount(game, each)]);
      return [podium, game.result, holdings, { resigned: game.resigned, dropped: game.dropped }];
    }
    if (game.attack) return [battle, game.turn, game.attack, game.lands[here]];
    if (highlight?.kind === "throws_shown") return [janken, highlight];
    if (game.janken) {
      const { own_throw, cell } = game.janken;
      return [janken, { seat: game.turn, throw: own_throw, owner: game.lands[cell].owner }];
    }
    if (game.phase === "toll" || game.phase === "own-land") return ofCell(here);
    if (highlight?.kind === "item_used") return [itemPanel, highlight.item];
    return [dice, highlight];
  }
}

const dice = (roll) => roll && el("div.dice", roll.dice.map(die));

function decks(game) {
  const pile = (picture, label, count) =>
    el("p.pile", icon(picture), el("span", label), el("b", count));
  return [
    pile("cards", t("match.deck"), game.deck_size),
    pile("items", t("match.items"), game.item_deck_size),
    pile("flag", t("match.goal"), game.rules.goal_money),
    game.deck_size <= LOW_DECK &&
      !game.result &&
      el("p.last-cards", t("match.last_cards", { count: game.deck_size })),
  ];
}
