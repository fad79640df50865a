// The rematch of a room's match: what the others have answered, and declining it by leaving.

import { el, refresh } from "../dom.js";
import { callAs, pause } from "../link/calls.js";
import { playerNames } from "../names.js";
import { isAt } from "../navigation.js";
import { askForRematch, isAwaited } from "../rooms/seating.js";
import { button } from "../widgets/buttons.js";
import { hideRematchNotices } from "../widgets/inbox-notices.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";

const RETRY_MS = 1000;

export class Rematch {
  news = el("div.rematch-news", { role: "status" });
  button = button(".primary", t("after.rematch"), () => askForRematch(this.#kept.view.room_code));
  #kept;
  #signal;
  #room = null;

  /** `kept.view` is the match's newest view. */
  constructor(kept, signal) {
    [this.#kept, this.#signal] = [kept, signal];
    const { game, room_code, clock } = kept.view;
    if (game.seat !== null && room_code && !clock?.turn_days)
      signal.addEventListener("abort", () => this.#decline().catch(report));
  }

  get #me() {
    const { seats, game } = this.#kept.view;
    return seats[game.seat].player;
  }

  /** Follows the room, once the match is over. */
  async follow() {
    const { room_code: code, match_id } = this.#kept.view;
    hideRematchNotices(code, this.#signal);
    const options = { onItem: (room) => this.#draw(room), signal: this.#signal };
    try {
      while (true) {
        await callAs(this.#me, "watch_room", { code, look_on: true }, options);
        if (this.#room.match_id !== match_id) return;
        await pause(RETRY_MS); // The room has yet to learn of the match's end.
      }
    } catch (error) {
      if (["ROOM_NOT_FOUND", "REMOVED_FROM_ROOM"].includes(error.reason)) this.#close();
      else if (error.reason !== "LIMIT_REACHED") report(error);
    }
  }

  #draw(room) {
    this.#room = room;
    if (room.match_id && room.match_id !== this.#kept.view.match_id) return this.#close();
    const line = (key, players) => {
      const names = playerNames(players.filter(({ id }) => id !== this.#me.id));
      return names.length > 0 && el("p", t(key, { names: names.join(t("comma")) }));
    };
    refresh(this.news, [room.members, room.declined], () => [
      line("after.asks", room.members),
      line("after.declines", room.declined),
    ]);
  }

  #close() {
    this.button.hidden = true;
    refresh(this.news, "closed", () => el("p.faint", t("after.no_rematch")));
  }

  /** Frees the seat of a player who leaves the result, or a match that they have resigned. */
  async #decline() {
    const { game, match_id, room_code: code } = this.#kept.view;
    if (isAt("match", match_id) || isAt("room", code)) return;
    if (!game.result && !game.resigned.includes(game.seat)) return;
    // The room is read anew: by now the player may have a seat in it, or in its next match.
    const room = await callAs(this.#me, "room", { code }).catch(() => null);
    const isHeld = room?.last_match_id === match_id && !room.match_id && isAwaited(room);
    if (isHeld || room?.match_id === match_id) await callAs(this.#me, "leave_room", { code });
  }
}
