// The seats' clocks and absences. They count down from the server's last figure, not the date.

import { daysAndHours, minutesAndSeconds, t } from "../words.js";

const TICK_MS = 250;
const LOW_SECONDS = 10;
const LOW_SHARE = 0.25; // Of a turn over days. The server's reminder comes then too.
const LATE_SECONDS = 6; // For a bot. The server has asked it twice by then.
const BLANK = { text: "", state: "" };

const secondsSince = (time) => (performance.now() - time) / 1000;

function show(face, { text, state }) {
  if (face.textContent !== text) face.textContent = text;
  if (face.dataset.state !== state) face.dataset.state = state;
}

export class Clocks {
  #faces;
  #clock;
  #seats = [];
  #decision = null;
  #decidingFace;
  #onTick;
  #receivedAt = 0;
  #seatsReceivedAt = 0;
  #askedAt = 0;

  /** `faces` has each seat's elements for its time and its absence. */
  constructor(faces, decidingFace, clock, onTick, signal) {
    [this.#faces, this.#decidingFace, this.#clock, this.#onTick] = [
      faces,
      decidingFace,
      clock,
      onTick,
    ];
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
  }

  set(decision, seats) {
    const now = performance.now();
    if (decision?.id !== this.#decision?.id) this.#askedAt = now;
    if (seats) [this.#seats, this.#seatsReceivedAt] = [seats, now];
    [this.#decision, this.#receivedAt] = [decision, now];
    this.#tick();
  }

  /** Why the table waits so long for this seat, if there is a reason. */
  delay(seat, name) {
    if (this.#decision?.seat !== seat) return null;
    const { bot, disconnected } = this.#seats[seat];
    if (bot) return secondsSince(this.#askedAt) > LATE_SECONDS ? t("match.late", { name }) : null;
    const time = minutesAndSeconds(this.#timeLeft);
    return disconnected ? t("match.waiting_for_link", { name, time }) : null;
  }

  get #timeLeft() {
    return Math.max(0, this.#decision.time_left - secondsSince(this.#receivedAt));
  }

  #tick() {
    if (!this.#seats.length) return;
    for (const [seat, [face, absenceFace]] of this.#faces.entries()) {
      show(face, this.#reading(seat));
      show(absenceFace, { text: this.#absence(seat), state: "" });
    }
    show(this.#decidingFace, this.#decision ? this.#reading(this.#decision.seat) : BLANK);
    this.#onTick();
  }

  /** An absent player has until their seat is lost, or else until their next time-out. */
  #absence(seat) {
    const { away, disconnected, bot, reserve, seat_kept_for } = this.#seats[seat];
    if (bot || !this.#decision || !(away || disconnected)) return "";
    const state = t(disconnected ? "match.disconnected" : "match.away");
    if (seat_kept_for !== null) {
      const left = Math.max(0, seat_kept_for - secondsSince(this.#seatsReceivedAt));
      return t("match.seat_kept", { state, time: minutesAndSeconds(left) });
    }
    if (!disconnected) return state;
    const left = this.#decision.seat === seat ? this.#timeLeft : this.#clock.per_decision + reserve;
    return t("match.time_left", { state, time: minutesAndSeconds(left) });
  }

  #reading(seat) {
    const [decision, { reserve }] = [this.#decision, this.#seats[seat]];
    if (reserve === null) return BLANK;
    const isInDays = this.#clock.turn_days > 0;
    const format = isInDays ? daysAndHours : minutesAndSeconds;
    if (decision?.seat !== seat || decision.time_left === null) {
      return { text: reserve ? format(reserve) : "", state: "" };
    }
    const left = this.#timeLeft;
    const own = Math.ceil(left - decision.reserve);
    const isSplit = own > 0 && decision.reserve;
    const low = isInDays ? LOW_SHARE * this.#clock.per_decision : LOW_SECONDS;
    return {
      text: isSplit
        ? `${isInDays ? format(own) : own} + ${format(decision.reserve)}`
        : format(left),
      state: left < low || own <= 0 ? "low" : "running",
    };
  }
}
