// The ring of cells, and the pawns on it.

import { el, icon, refresh } from "../dom.js";
import { cellName } from "../names.js";
import { signed, t } from "../words.js";
import { percent } from "./consequences.js";
import { cardName, cardRow, elementOf, numberOf, seatMark, terrainPicture } from "./pieces.js";

const ARROW_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export class Board {
  #context;
  #places;
  #cells;
  #pawns;

  constructor(context, centre, onCell) {
    const { columns, rows, places } = ring(context.board.length);
    this.#context = context;
    this.#places = places;
    this.#cells = places.map(([x, y], cell) => {
      const button = el("button", {
        tabindex: cell ? -1 : 0, // Tab stops once in the ring; arrow keys move round it.
        onclick: () => onCell(cell),
        onkeydown: (event) => this.#walkFocus(event, cell),
      });
      const seenOnly = { "aria-hidden": "true" }; // The button's label says it all in words.
      const held = el("span.holding", seenOnly);
      const stop = el("span.stop", seenOnly);
      const number = el("span.number", seenOnly, cell);
      const face = [terrainPicture(context.board[cell]), held, number, stop];
      const node = el("div.cell", { "--x": x, "--y": y, "data-cell": cell }, face, button);
      return { node, held, stop, button };
    });
    this.#pawns = context.names.map((_, seat) =>
      el("span.pawn", { "data-seat": seat }, icon(`pawn${seat}`)),
    );
    const shape = { "--columns": columns, "--rows": rows, "aria-label": t("match.board") };
    const cells = this.#cells.map(({ node }) => node);
    this.node = el("section.board", shape, el("div.ring", cells, this.#pawns, centre));
  }

  draw(game) {
    this.#cells.forEach(({ node, held, button }, cell) => {
      const [land, isBlessed] = [game.lands[cell], game.blessed === cell];
      button.ariaLabel = this.#describe(game, cell);
      node.dataset.seat = land?.owner ?? "";
      node.classList.toggle("blessed", isBlessed);
      refresh(held, [land, isBlessed], () => land && holding(land, isBlessed));
    });
    this.#pawns.forEach((pawn, seat) => {
      const { cell } = game.players[seat];
      const company = game.players.filter((each) => each.cell === cell);
      const [x, y] = this.#places[cell];
      pawn.dataset.cell = cell;
      pawn.classList.toggle("to-move", seat === game.turn && !game.result);
      pawn.style.setProperty(
        "--x",
        x + (company.indexOf(game.players[seat]) + 0.5) / company.length,
      );
      pawn.style.setProperty("--y", y);
    });
  }

  /** Marks the legal targets, the chosen one, the land at stake, and where a walk may stop. */
  highlight({ cells, cell: chosen, stake, stops }) {
    this.#cells.forEach(({ node, stop, button }, cell) => {
      const reached = stops.find((each) => each.cell === cell);
      node.classList.toggle("lit", cells.includes(cell));
      node.classList.toggle("chosen", cell === chosen);
      node.classList.toggle("at-stake", cell === stake);
      node.classList.toggle("reached", Boolean(reached));
      node.classList.toggle("dear", reached?.toll > 0);
      refresh(stop, reached ?? null, () => reached && stopMark(reached));
      button.title = [
        cells.includes(cell) && t("cell.target"),
        reached && t("cell.reached", { chance: percent(reached.chance), toll: reached.toll }),
      ]
        .filter(Boolean)
        .join(t("comma"));
    });
  }

  #describe(game, cell) {
    const { names, board } = this.#context;
    const land = game.lands[cell];
    const facts = [
      cellName(board, cell),
      land && t("cell.owner", { name: names[land.owner] }),
      land?.meld.cards.map(cardName).join(" "),
      land?.toll && t("toll", { amount: land.toll }),
      land?.lock && t("locked_to", { kind: t(`meld.${land.lock}`) }),
      game.blessed === cell && t("blessed"),
      ...names.map((name, seat) => game.players[seat].cell === cell && t("cell.pawn", { name })),
    ];
    return facts.filter(Boolean).join(t("comma"));
  }

  #walkFocus(event, cell) {
    if (!(event.key in ARROW_STEPS)) return;
    event.preventDefault();
    this.#cells.at((cell + ARROW_STEPS[event.key]) % this.#cells.length).button.focus();
  }
}

/** Lays cells round the edge of a near-square grid, clockwise from the middle of its top. */
function ring(size) {
  const halfway = Math.ceil(size / 2);
  const [across, down] = [Math.ceil(halfway / 2), Math.floor(halfway / 2)];
  const side = (length, place) => Array.from({ length }, (_, step) => place(step));
  const edge = [
    ...side(across, (step) => [step, 0]),
    ...side(down, (step) => [across, step]),
    ...side(across, (step) => [across - step, down]),
    ...side(down, (step) => [0, down - step]),
  ];
  const places = side(size, (cell) => edge[(cell + Math.floor(across / 2)) % edge.length]);
  return { columns: across + 1, rows: down + 1, places };
}

const stopMark = ({ toll, ends_game }) => [ends_game && icon("flag"), toll > 0 && signed(-toll)];

function holding({ owner, meld, toll, lock }, isBlessed) {
  return [
    el("span.badges", lock && icon("lock"), isBlessed && el("span.blessing", icon("blessing"))),
    cardRow(meld.cards),
    shorthand(meld.cards),
    el("span.toll", seatMark(owner), toll),
  ];
}

/** A meld in brief, for small cells: "7×2" is two sevens, and "4–6" is a run. */
function shorthand(cards) {
  const [low, high] = [cards[0], cards.at(-1)].map(numberOf);
  if (low === high && cards.length > 1) return el("span.shorthand", `${low}×${cards.length}`);
  const element = cards.map(elementOf).find((each) => each !== "wild") ?? "wild";
  const numbers = low === high ? low : `${low}–${high}`;
  return el("span.shorthand", { "data-element": element }, icon(element), numbers);
}
