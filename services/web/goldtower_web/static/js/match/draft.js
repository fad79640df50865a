// A move that is being put together. It only narrows down the legal moves that the server listed.

import { numberOf, WILD } from "./pieces.js";

export const distinct = (values) => [...new Set(values)].filter((value) => value !== null);

export const undeclared = (card) => (card.startsWith(WILD) ? WILD : card);
const sortedKey = (cards) => cards.map(undeclared).sort().join();

const isStanding = ({ cards, item, cell }) => !cards.length && item === null && cell === null;

export const flatMove = ({ move, ...rest }) => ({ ...move, ...rest });

export const wildNumbers = ({ cards }) =>
  cards
    .filter((card) => card.startsWith(WILD))
    .map(numberOf)
    .join(", ");

export class Draft {
  #legal;
  picked = new Set(); // Places in `hand`: the two wilds look alike.
  item = null;
  seat = null;
  cell = null;
  wilds = ""; // The numbers chosen for the picked wilds.

  constructor({ hand, items }, legalMoves) {
    this.hand = [...hand, ...items.filter((item) => item === "wild").map(() => WILD)];
    this.items = items.filter((item) => item !== "wild");
    this.#legal = legalMoves.map(flatMove);
  }

  get cards() {
    return this.hand.filter((_, place) => this.picked.has(place));
  }

  get hasPick() {
    return this.picked.size > 0 || this.item !== null;
  }

  get isBlank() {
    return !this.hasPick && this.cell === null;
  }

  /** The legal moves that need no pick and no target, such as a roll. They are always on offer. */
  get standing() {
    return this.#legal.filter(isStanding);
  }

  /** The other legal moves that spend exactly what is picked, and aim where the player has. */
  get moves() {
    return this.#spendingThePick().filter((move) => !isStanding(move) && this.#aimsRight(move));
  }

  /** The legal targets. With nothing picked, they include any land that a meld can strengthen. */
  get targets() {
    const moves = this.hasPick ? this.#spendingThePick() : this.#legal.filter(({ item }) => !item);
    const atSeat = moves.filter(({ seat }) => this.seat === null || seat === this.seat);
    const [seats, cells] = [moves.map(({ seat }) => seat), atSeat.map(({ cell }) => cell)];
    return { seats: distinct(seats), cells: distinct(cells), cell: this.cell };
  }

  find(text) {
    return this.#legal.find((move) => move.text === text);
  }

  suggested(texts) {
    return texts.map((text) => this.find(text)).filter((move) => this.#aimsRight(move));
  }

  canUse(item) {
    return this.#legal.some((move) => move.item === item);
  }

  toggleCard(place) {
    if (this.item) this.clear();
    this.wilds = "";
    if (!this.picked.delete(place)) this.picked.add(place);
  }

  toggleItem(item) {
    const chosen = this.item === item ? null : item;
    this.clear();
    this.item = chosen;
  }

  /** Chooses a seat or a cell as the target. Returns false if it is not a legal one. */
  aim({ seat, cell }) {
    const { seats, cells } = this.targets;
    if (seats.includes(seat)) this.seat = seat;
    else if (cells.includes(cell)) this.cell = this.cell === cell ? null : cell;
    else return false;
    return true;
  }

  declare(numbers) {
    this.wilds = numbers;
  }

  clear() {
    this.picked.clear();
    this.item = this.seat = this.cell = null;
  }

  #spendingThePick() {
    const [count, cards] = [this.picked.size, sortedKey(this.cards)];
    return this.#legal.filter(
      (move) =>
        move.item === this.item && move.cards.length === count && sortedKey(move.cards) === cards,
    );
  }

  #aimsRight(move) {
    return ["seat", "cell"].every(
      (aim) => this[aim] === null || [null, this[aim]].includes(move[aim]),
    );
  }
}
