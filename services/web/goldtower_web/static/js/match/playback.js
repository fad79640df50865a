// Animates a match's updates at a pace that a person can follow.

import { readStored } from "../storage.js";

export const BEAT_MS = { slow: 1100, normal: 650, fast: 300, instant: 0 };

const SPEED_UP_BACKLOG = 12; // Steps. With more it speeds up: the players do not wait.
const SKIP_BACKLOG = 40;
const OWN_MOVE_SPEED = 1.6;
const ON_THE_CLOCK_SPEED = 3;

export const pace = () =>
  Object.hasOwn(BEAT_MS, readStored("pace")) ? readStored("pace") : "normal";

export class Playback {
  #renderer;
  #onView;
  #backlog = [];
  #isSkipping = false;
  #wake = () => {};
  isOnTheClock = false;

  constructor(renderer, onView) {
    this.#renderer = renderer;
    this.#onView = onView;
  }

  get isBehind() {
    return this.#backlog.length > 0;
  }

  add(update) {
    if (this.#backlog.push(update) === 1) this.#run();
  }

  skip() {
    this.#isSkipping = this.isBehind;
    this.#wake();
  }

  async #run() {
    while (this.isBehind) {
      const { step, view } = this.#backlog[0];
      for (const beats of step ? this.#renderer.animate(step) : [])
        await this.#rest(beats / this.#speed(step));
      this.#backlog.shift();
      if (!this.isBehind) this.#isSkipping = false;
      if (view) this.#onView(view);
    }
  }

  #speed({ seat }) {
    if (this.isOnTheClock) return ON_THE_CLOCK_SPEED;
    const catchingUp = Math.max(1, this.#backlog.length / SPEED_UP_BACKLOG);
    return catchingUp * (seat === this.#renderer.context.you ? OWN_MOVE_SPEED : 1);
  }

  async #rest(beats) {
    const milliseconds = beats * BEAT_MS[pace()];
    this.#isSkipping ||= this.#backlog.length > SKIP_BACKLOG;
    if (this.#isSkipping || document.hidden || !milliseconds) return;
    this.#renderer.draw();
    await new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds);
    });
  }
}
