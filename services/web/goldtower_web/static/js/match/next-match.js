// The way on from a match over days, once the player's turn in it is played.

import { el, icon, refresh } from "../dom.js";
import { onInboxChange, waitingMatches } from "../inbox.js";
import { call } from "../link/calls.js";
import { address, go } from "../navigation.js";
import { button } from "../widgets/buttons.js";
import { t } from "../words.js";

export class NextMatch {
  node = el("div.row.next-match");
  #view;

  constructor(view, signal) {
    this.#view = view;
    onInboxChange(() => this.draw(this.#view), signal);
  }

  draw(view) {
    this.#view = view;
    const { match_id, clock, game, decision } = view;
    const isOffered = clock?.turn_days > 0 && game.seat !== null && decision?.seat !== game.seat;
    const count = waitingMatches().filter((id) => id !== match_id).length;
    refresh(this.node, [isOffered, count, !decision], () => {
      if (!isOffered) return null;
      const label = [t("days.next", { count }), icon("next")];
      if (count) return button(".primary", label, () => this.#goOn());
      return decision && el("a.button", { href: address() }, t("mine.title"));
    });
  }

  /** Asks the server, since only its list is in the order of the deadlines. */
  async #goOn() {
    const waits = ({ your_turn, match_id }) => your_turn && match_id !== this.#view.match_id;
    const next = (await call("my_matches")).find(waits);
    if (next) go("match", next.match_id);
    else go();
  }
}
