// Tells the server how far the player has been shown a match, in a tab that was visible.

import { callAs, tolerate } from "../link/calls.js";
import { onHidden, onVisible } from "../visibility.js";
import { report } from "../widgets/notices.js";

export class SeenMarker {
  #kept;
  #view = null;
  #sent;
  #sentFor = null; // The seat that was to act.

  /** `kept.seen` is the last step seen. `onReturn` is given it when the tab is visible again. */
  constructor(kept, onReturn, signal) {
    this.#kept = kept;
    this.#sent = kept.seen;
    onVisible(() => {
      onReturn(kept.seen);
      this.#sentFor = null;
      this.note(this.#view);
    }, signal);
    onHidden(() => this.#send(), signal);
    signal.addEventListener("abort", () => this.#send());
  }

  /** Notes a drawn view. It is sent on entering, at the end, and after each turn over days. */
  note(view) {
    this.#view = view;
    if (document.hidden) return;
    this.#kept.seen = view.seq;
    const { result, to_act } = view.game;
    const isNewTurn = view.clock?.turn_days && to_act !== this.#sentFor;
    if (result || isNewTurn || this.#sentFor === null) this.#send();
    this.#sentFor = to_act;
  }

  #send() {
    const { match_id, seats, game } = this.#view;
    const seq = this.#kept.seen;
    if (seq <= this.#sent) return;
    this.#sent = seq;
    callAs(seats[game.seat].player, "mark_seen", { match_id, seq })
      .catch(tolerate("MATCH_NOT_FOUND", "MATCH_ABORTED"))
      .catch(report);
  }
}
