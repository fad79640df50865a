// The bar under the controls: the pace, manners, and resigning.

import { el, icon } from "../dom.js";
import { address } from "../navigation.js";
import { playersButton } from "../players/manners.js";
import { writeStored } from "../storage.js";
import { button } from "../widgets/buttons.js";
import { confirmed } from "../widgets/dialogs.js";
import { select } from "../widgets/forms.js";
import { modeName } from "../widgets/ratings.js";
import { t } from "../words.js";
import { BEAT_MS, pace } from "./playback.js";

export class Toolbar {
  #resign;

  constructor(view, resign) {
    const { game, clock, tournament_id } = view;
    const paces = Object.keys(BEAT_MS).map((name) => [name, t(`pace.${name}`)]);
    const onchange = ({ target }) => writeStored("pace", target.value);
    this.#resign = button(".small", [icon("flag"), t("resign.verb")], async () => {
      if (await confirmed(t("really_resign"), t("resign.consequence"), t("resign.verb")))
        await resign();
    });
    const standings = { href: address("tournament", tournament_id) };
    this.node = el(
      "div.toolbar",
      el("span.tag", modeName(view), game.seat === null && ` · ${t("match.watching")}`),
      clock?.turn_days > 0 && el("span.tag", t("days.a_turn", { count: clock.turn_days })),
      select(t("match.pace"), "pace", paces, pace(), { onchange }),
      tournament_id ? el("a.button.small", standings, t("tournament.standings")) : null,
      playersButton(view),
      this.#resign,
    );
  }

  draw({ game }) {
    const isPlaying = game.seat !== null && !game.result && !game.resigned.includes(game.seat);
    this.#resign.hidden = !isPlaying;
  }
}
