// Each seat's chance of winning through a match. It is also a slider for the replay.

import { el, fill, svg } from "../dom.js";
import { percent } from "../match/consequences.js";
import { seatMark } from "../match/pieces.js";
import { nameLabel } from "../names.js";
import { t } from "../words.js";

const MARKS_ON_A_LINE = 4;

export class ChanceGraph {
  #points;
  #names;
  #end;
  #plot;
  #figures;
  #position = 0;
  #stops = []; // The positions that a press or a key leads to: each turn's, and each mistake's.
  #cursor = el("span.cursor");
  #mistakes = el("div");
  #move = el("span.faint");

  /** `onChoice` is given the position that the reader has chosen, in moves played. */
  constructor(points, { names }, onChoice) {
    [this.#points, this.#names, this.#end] = [points, names, points.at(-1).moves_played];
    const press = (event) => onChoice(this.#stopUnder(event));
    const slider = {
      role: "slider",
      tabindex: 0,
      "aria-label": t("review.graph"),
      "aria-valuemin": 0,
      "aria-valuemax": this.#end,
      onclick: press,
      onpointermove: (event) => event.pointerType === "mouse" && event.buttons && press(event),
      onkeydown: (event) => this.#step(event, onChoice),
    };
    const area = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
    this.#plot = el(
      "div.plot",
      slider,
      [0, 0.5, 1].map((level) => el("span.gridline", this.#place(0, level), percent(level))),
      this.#cursor,
      svg(
        "svg",
        area,
        names.map((_, seat) => this.#line(seat)),
      ),
      names.map((_, seat) => this.#seatMarks(seat)),
      this.#mistakes,
    );
    this.#figures = names.map(() => el("b"));
    const key = (name, seat) =>
      el("li", lineSample(seat), seatMark(seat), nameLabel(name), this.#figures[seat]);
    this.node = el(
      "div.chance-graph",
      el("div.row", el("h2.grow", t("review.graph")), this.#move),
      this.#plot,
      el("ul", names.map(key)),
    );
  }

  /** Moves the cursor. The figures are those at the start of that turn. */
  markPosition(position) {
    const { chances } = this.#points.findLast(({ moves_played }) => moves_played <= position);
    const move = position ? t("review.after_move", { number: position }) : t("review.at_start");
    const readings = this.#names.map((name, seat) => `${name} ${percent(chances[seat])}`);
    this.#position = position;
    this.#cursor.style.setProperty("--x", `${this.#x(position)}%`);
    this.#move.textContent = move;
    for (const [seat, node] of this.#figures.entries()) node.textContent = percent(chances[seat]);
    this.#plot.setAttribute("aria-valuenow", position);
    const reading = t("review.reading", { move, chances: readings.join(t("comma")) });
    this.#plot.setAttribute("aria-valuetext", reading);
  }

  /** Marks one seat's mistakes on its line, numbered as in their list. */
  markMistakes(seat, mistakes) {
    const mark = ({ moves_played }, rank) => {
      const attributes = { ...this.#onLine(seat, moves_played), "data-position": moves_played };
      return el("span.rank", attributes, rank + 1);
    };
    fill(this.#mistakes, mistakes.map(mark).reverse()); // The costliest lies on top.
    const stops = [...this.#points, ...mistakes].map(({ moves_played }) => moves_played);
    this.#stops = stops.sort((a, b) => a - b);
  }

  #line(seat) {
    const corner = ({ moves_played, chances }) => `${this.#x(moves_played)},${y(chances[seat])}`;
    return svg("polyline", { "data-seat": seat, points: this.#points.map(corner).join(" ") });
  }

  /** The seats' shapes take turns along the graph, so that they do not cover each other. */
  #seatMarks(seat) {
    return Array.from({ length: MARKS_ON_A_LINE }, (_, index) => {
      const share = (index + (seat + 0.5) / this.#names.length) / MARKS_ON_A_LINE;
      return el("span.on-line", this.#onLine(seat, share * this.#end), seatMark(seat));
    });
  }

  #onLine(seat, position) {
    const before = this.#points.findLast(({ moves_played }) => moves_played <= position);
    const after = this.#points.find(({ moves_played }) => moves_played > position) ?? before;
    const share =
      (position - before.moves_played) / (after.moves_played - before.moves_played || 1);
    return this.#place(position, before.chances[seat] * (1 - share) + after.chances[seat] * share);
  }

  #place(position, chance) {
    return { "--x": `${this.#x(position)}%`, "--y": `${y(chance)}%` };
  }

  #x(position) {
    return (100 * position) / (this.#end || 1);
  }

  #stopUnder({ target, clientX }) {
    if (target.dataset.position) return Number(target.dataset.position);
    const { left, width } = this.#plot.getBoundingClientRect();
    const distance = (stop) => Math.abs(stop - (this.#end * (clientX - left)) / width);
    return this.#stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
  }

  #step(event, onChoice) {
    const back = this.#stops.findLast((stop) => stop < this.#position) ?? 0;
    const on = this.#stops.find((stop) => stop > this.#position) ?? this.#end;
    const targets = { ArrowLeft: back, ArrowDown: back, ArrowRight: on, ArrowUp: on };
    const target = { ...targets, Home: 0, End: this.#end }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return; // Those are the browser's Back.
    event.preventDefault();
    onChoice(target);
  }
}

const y = (chance) => 100 * (1 - chance);

const lineSample = (seat) =>
  svg("svg", { "aria-hidden": "true" }, svg("polyline", { "data-seat": seat, points: "0,4 24,4" }));
