// What a player or an organiser can do with a tournament.

import { call } from "../link/calls.js";
import { hasAccount, player } from "../link/session.js";
import { confirmed } from "../widgets/dialogs.js";
import { t } from "../words.js";

export class TournamentActions {
  #kept;
  #show;
  #askForAccount;

  /** `kept.tournament` is what is shown, and `show` takes a newer one. */
  constructor(kept, show, askForAccount) {
    [this.#kept, this.#show, this.#askForAccount] = [kept, show, askForAccount];
  }

  get isOrganiser() {
    return this.#kept.tournament.organiser.id === player()?.id;
  }

  async join() {
    const { rated, clock } = this.#kept.tournament;
    if ((rated || clock.turn_days) && !hasAccount()) this.#askForAccount();
    else await this.#call("join_tournament");
  }

  async withdraw() {
    await this.#call("leave_tournament");
  }

  async start() {
    if (await isSure("tournament.start")) await this.#call("start_tournament");
  }

  async cancel() {
    const key = this.#kept.tournament.round ? "tournament.end_early" : "tournament.call_off";
    if (await isSure(key)) await this.#call("cancel_tournament");
  }

  async remove({ name, player: { id } }) {
    const question = t("room.remove_member", { name });
    if (await confirmed(question, t("tournament.remove_text"), t("room.remove_verb")))
      await this.#call("leave_tournament", { player_id: id });
  }

  /** Shows the reply, unless the stream has sent something meanwhile, which may be newer. */
  async #call(name, parameters) {
    const before = this.#kept.tournament;
    const after = await call(name, { tournament_id: before.id, ...parameters });
    if (this.#kept.tournament === before) this.#show(after);
  }
}

const isSure = (key) => confirmed(t(`${key}_question`), t(`${key}_warning`), t(key));
