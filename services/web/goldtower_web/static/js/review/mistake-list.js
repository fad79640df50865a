// One seat's costliest decisions. The better moves are not given away here.

import { el, fill } from "../dom.js";
import { flatMove } from "../match/draft.js";
import { moveLabel } from "../match/move-buttons.js";
import { seatMark } from "../match/pieces.js";
import { nameLabel } from "../names.js";
import { address } from "../navigation.js";
import { button } from "../widgets/buttons.js";
import { t } from "../words.js";

export class MistakeList {
  node = el("section.findings.mistakes");
  #matchId;
  #kept;
  #replay;
  #onSeat;
  #offered; // The reader's seat, and any other that has a mistake.

  /** `kept` has the `match`, its `review`, and the chosen `seat`, which `onSeat` is told of. */
  constructor(matchId, kept, replay, onSeat) {
    [this.#matchId, this.#kept, this.#replay, this.#onSeat] = [matchId, kept, replay, onSeat];
    const [{ seats }, { you }] = [kept.review, replay.context];
    const isHere = ({ moves_played }) => moves_played === replay.position;
    this.#offered = [...seats.keys()].filter((seat) => seat === you || seats[seat].mistakes.length);
    const here = this.#offered.find((seat) => seats[seat].mistakes.some(isHere));
    this.#choose(kept.seat ?? here ?? you ?? this.#offered[0]);
  }

  #choose(seat) {
    const { review, match } = this.#kept;
    const { mistakes = [], choices } = review.seats[seat] ?? {};
    const hasBots = match.seats.some(({ kind }) => kind === "bot");
    const none = choices ? "review.none_yours" : "review.no_choice";
    this.#kept.seat = seat;
    fill(
      this.node,
      el("h2", t("review.mistakes")),
      this.#offered.some((each) => each !== this.#replay.context.you) && this.#tabs(seat),
      mistakes.length
        ? el(
            "ol",
            mistakes.map((mistake, rank) => this.#row(seat, mistake, rank)),
          )
        : el("p", t(seat === undefined ? "review.none_at_all" : none)),
      el("p.faint", t("review.judged"), hasBots && [" ", t("review.no_bots")]),
    );
    this.#onSeat(seat);
  }

  #tabs(chosen) {
    const { names } = this.#replay.context;
    const tab = (seat) =>
      button(".small", [seatMark(seat), nameLabel(names[seat])], () => this.#choose(seat), {
        "aria-pressed": String(seat === chosen),
        "data-key": `seat-${seat}`,
      });
    const label = { role: "group", "aria-label": t("review.whose") };
    return el("div.row.tabs", label, this.#offered.map(tab));
  }

  #row(seat, { moves_played, played, cost }, rank) {
    const { game } = this.#kept.match.frames[moves_played];
    const context = { ...this.#replay.context, you: seat };
    const link = (look, label, ...rest) => {
      const href = address("mistake", this.#matchId, moves_played, ...rest);
      return el(`a.button.small${look}`, { href }, t(label));
    };
    const see = () => {
      this.#replay.jump(moves_played);
      scrollTo(0, 0);
    };
    return el(
      "li",
      el(
        "div.row",
        el("span.rank", rank + 1),
        el("h3", t("review.at_move", { number: moves_played + 1 })),
        el("span.cost", t("review.cost", { points: Math.round(100 * cost) })),
      ),
      el("div.move", moveLabel(flatMove(played), game, context)),
      el(
        "div.row",
        link(".primary", "review.try_again"),
        link("", "review.show_better", "better"),
        button(".small", t("review.see_position"), see),
      ),
    );
  }
}
