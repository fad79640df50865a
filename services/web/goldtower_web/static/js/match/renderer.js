// Draws the public parts of a match, for a player, a spectator or a replay.
// Its `context` is what every part needs: the seats' names, the viewer's seat and the terrains.

import { el, fill } from "../dom.js";
import { seatNames } from "../names.js";
import { t } from "../words.js";
import { applyEvent } from "./apply-event.js";
import { Board } from "./board.js";
import { BoardCentre } from "./board-centre.js";
import { Log } from "./log.js";
import { eventsOf, isNarrated } from "./narration.js";
import { PlayerPanels } from "./player-panels.js";

// The pauses of the animation, in beats. An ordinary event takes one.
const BEATS_PER_CELL = 0.3;
const BEATS = { turn_started: 0.5, passed: 0.6, attacked: 1.8, item_used: 2, throws_shown: 2.2 };

export class MatchRenderer {
  #game;
  #seats;
  #centre;
  #board;
  #log;
  #dropped = []; // The seats that were resigned for their players' absence.

  /** `onTarget` is called for a click on a `{cell}` or a `{seat}`, and returns whether it used it. */
  constructor(game, seats, onTarget = () => false) {
    const names = seatNames(seats).map((name, seat) => (seat === game.seat ? t("you") : name));
    this.context = { names, you: game.seat, board: game.rules.board };
    const touch = (target) => (onTarget(target) ? this.stopInspecting() : this.#inspect(target));
    this.#centre = new BoardCentre(this.context, () => this.stopInspecting());
    this.#board = new Board(this.context, this.#centre.node, (cell) => touch({ cell }));
    this.#log = new Log(this.context);
    this.playerPanels = new PlayerPanels(this.context, (seat) => touch({ seat }));
    this.setGame(game, seats);
  }

  /** `notes` lie in the middle of the board. */
  layOut(controls, toolbar, notes = []) {
    fill(this.#centre.notes, notes);
    const table = el("div.table", this.playerPanels.node, this.#board.node, controls);
    return el("div.match", el("h1.unseen", t("title")), table, toolbar, this.#log.node);
  }

  setGame(game, seats = this.#seats) {
    this.#game = structuredClone({ ...game, legal_moves: [] });
    this.#game.dropped = this.#dropped;
    this.#seats = seats;
  }

  /** Adds a step to the log without animating it: the drawn game already includes it. */
  logStep(step) {
    for (const event of eventsOf(step)) this.#note(event);
  }

  /** Applies a step's events one by one, and yields the pause after each, in beats. */
  *animate(step) {
    for (const event of eventsOf(step)) {
      for (const cell of event.kind === "walked" ? event.cells : []) {
        this.#game.players[event.seat].cell = cell;
        yield BEATS_PER_CELL;
      }
      applyEvent(this.#game, event);
      this.#note(event);
      if (isNarrated(event)) yield BEATS[event.kind] ?? 1;
    }
  }

  clearLog() {
    this.#dropped.length = 0;
    this.#log.clear();
    this.#centre.clear();
  }

  draw() {
    this.#board.draw(this.#game);
    this.#centre.draw(this.#game);
    this.playerPanels.draw(this.#game, this.#seats);
    this.#log.draw();
  }

  bringIntoView() {
    if (this.playerPanels.node.getBoundingClientRect().top < 0) scrollTo(0, 0);
  }

  highlight(marks) {
    this.#board.highlight(marks);
    this.playerPanels.highlightTargets(marks.seats);
  }

  stopInspecting() {
    this.#centre.inspected = null;
    this.#centre.draw(this.#game);
  }

  #note(event) {
    if (event.kind === "absence") this.#dropped.push(event.seat);
    this.#log.add(event);
    this.#centre.note(event);
  }

  #inspect(target) {
    const { inspected } = this.#centre;
    const isAgain = inspected?.cell === target.cell && inspected?.seat === target.seat;
    this.#centre.inspected = isAgain ? null : target;
    this.draw();
  }
}
