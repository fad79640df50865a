// The set phrases at a table: saying one, and showing each beside its speaker for a while.

import { el, fill } from "../dom.js";
import { newId } from "../history-entries.js";
import { call, tolerate } from "../link/calls.js";
import { rivalsAt } from "../players/manners.js";
import { readStored, writeStored } from "../storage.js";
import { visible } from "../visibility.js";
import { button, iconButton } from "../widgets/buttons.js";
import { openDialog } from "../widgets/dialogs.js";
import { checkbox } from "../widgets/forms.js";
import { report } from "../widgets/notices.js";
import { keysUnder, t } from "../words.js";

const SHOWN_MS = 8000;
const MAX_REMEMBERED_MATCHES = 40; // Matches, of which a player has up to 31 at once.

export const hasHumanRival = (view) => view.game.seat !== null && rivalsAt(view).length > 0;

export const say = (match_id, phrase) =>
  call("send_phrase", { match_id, phrase, request_id: newId() });

const isMuted = () => Boolean(readStored("phrases_muted"));

/** The id of the last phrase that this browser has shown, by match. */
const lastShown = () => new Map(readStored("phrases_shown") ?? []);

function rememberShown(matchId, id) {
  const others = [...lastShown()].filter(([each]) => each !== matchId);
  writeStored("phrases_shown", [...others, [matchId, id]].slice(-MAX_REMEMBERED_MATCHES));
}

export class Phrases {
  #view;
  #panels;
  #signal;
  #timers = [];

  constructor({ view, seen }, panels, signal) {
    [this.#view, this.#panels, this.#signal] = [view, panels, signal];
    this.button = iconButton("speech", t("say.verb"), () => this.#choose());
    const watch = { match_id: view.match_id, after: lastShown().get(view.match_id) ?? 0 };
    const onItem = (said) => {
      watch.after = said.id;
      if (said.seq >= seen && said.phrase) this.#show(said); // Else another device has shown it.
    };
    call("phrases", watch, { onItem, signal })
      .catch(tolerate("MATCH_NOT_FOUND", "MATCH_ABORTED", "LIMIT_REACHED"))
      .catch(report);
  }

  async #show({ id, seat, phrase }) {
    const bubble = this.#panels.speechBubble(seat);
    await visible(this.#signal);
    rememberShown(this.#view.match_id, id);
    if (isMuted() && seat !== this.#view.game.seat) return;
    fill(bubble, t(`phrase.${phrase}`));
    clearTimeout(this.#timers[seat]);
    this.#timers[seat] = setTimeout(() => bubble.replaceChildren(), SHOWN_MS);
  }

  #choose() {
    const choice = (phrase) =>
      button("", t(`phrase.${phrase}`), () => {
        dialog.close();
        return say(this.#view.match_id, phrase);
      });
    const onchange = ({ target }) => {
      writeStored("phrases_muted", target.checked);
      for (const seat of this.#view.seats.keys()) this.#panels.speechBubble(seat).replaceChildren();
    };
    const dialog = openDialog(
      t("say.title"),
      el("div.phrases", keysUnder("phrase").map(choice)),
      checkbox(t("say.mute"), "muted", isMuted(), { onchange }),
    );
  }
}
