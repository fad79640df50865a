// The head of a tournament's screen: its terms, its countdown, and what the reader can do.

import { nameGuest } from "../account/sign-in.js";
import { el, icon, refresh } from "../dom.js";
import { player } from "../link/session.js";
import { playerName, seatNames } from "../names.js";
import { address } from "../navigation.js";
import { button } from "../widgets/buttons.js";
import { copyField } from "../widgets/copying.js";
import { lineForm } from "../widgets/forms.js";
import { daysAndHours, t } from "../words.js";
import { formatOf, hasRoundsLeft, nameOf, points, stageOf, startOf } from "./summary.js";

const TICK_MS = 250;
const MAX_ENTRANTS = 256;
const OBSTACLE_KEYS = {
  removed: "tournament.you_are_out",
  full: "tournament.full",
  "people-only": "tournament.people_only",
  "limit-reached": "tournament.at_limit",
};

export class Overview {
  #about = el("div.stack");
  #countdown = el("p.figure.countdown", { role: "timer" });
  #news = el("div.stack", { role: "status" });
  #controls = el("div.stack.actions", { tabindex: -1 });
  #naming = lineForm(t("room.your_name"), "name", t("room.set_name"), (name) => this.#rename(name));
  #kept;
  #actions;

  /** `kept.receivedAt` is when `kept.tournament` came, by `performance.now()`. */
  constructor(kept, actions, signal) {
    [this.#kept, this.#actions] = [kept, actions];
    const link = new URL(address("tournament", kept.tournament.id), location.href).href;
    this.node = el(
      "section.sheet.overview",
      [this.#about, this.#countdown, this.#news, this.#controls, this.#naming],
      copyField(t("tournament.link"), "link", link),
    );
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
  }

  draw(tournament, entrants) {
    const { rated, clock, match_id, status, round, entrant_count } = tournament;
    const isOpen = hasRoundsLeft(tournament);
    const lines = [stageOf(tournament), organiserOf(tournament), startOf(tournament)];
    refresh(this.#about, lines, () => about(tournament, ...lines));
    const news = newsOf(tournament, entrants).filter(Boolean);
    refresh(this.#news, news, () => news.map((text) => el("p", text)));
    const hadFocus = this.#controls.contains(document.activeElement);
    const facts = [isOpen, match_id, status, round, entrant_count < 2, obstacleOf(tournament)];
    refresh(this.#controls, facts, () => this.#buttons(tournament));
    if (hadFocus && !this.#controls.contains(document.activeElement)) this.#controls.focus();
    const isForGuests = isOpen && !rated && !clock.turn_days && !obstacleOf(tournament);
    this.#naming.hidden = !(isForGuests && player()?.guest);
    this.#tick();
  }

  #buttons(tournament) {
    const { match_id, status, round, entrant_count } = tournament;
    const table = { href: address("match", match_id), "data-key": "table" };
    const toTable =
      match_id && el("a.button.primary", table, icon("die"), t("tournament.to_table"));
    if (!hasRoundsLeft(tournament)) return el("div.row", toTable || null);
    const act = (look, label, action, key, disabled = false) =>
      button(look, t(label), () => this.#actions[action](), { "data-key": key, disabled });
    const joining = status ? "tournament.join_again" : "tournament.join";
    const entry =
      status === "active"
        ? act("", "tournament.withdraw", "withdraw", "entry")
        : !obstacleOf(tournament) && act(".primary", joining, "join", "entry");
    const organising = this.#actions.isOrganiser && [
      !round && act("", "tournament.start", "start", "start", entrant_count < 2),
      act("", round ? "tournament.end_early" : "tournament.call_off", "cancel", "cancel"),
    ];
    return el("div.row", toTable || null, entry, organising);
  }

  /** An entrant who joins again is listed under their new name at once. */
  async #rename(values) {
    await nameGuest(values);
    const { tournament } = this.#kept;
    if (tournament.status === "active") await this.#actions.join();
  }

  /** It counts down from the server's last figure, so the device's date does not matter. */
  #tick() {
    const { tournament, receivedAt } = this.#kept;
    const { next_round_in, round } = tournament;
    const left = next_round_in - (performance.now() - receivedAt) / 1000;
    const blanks = { round: round + 1, time: daysAndHours(Math.max(0, left)) };
    const text = t(left > 0 ? "tournament.round_in" : "tournament.round_now", blanks);
    this.#countdown.hidden = next_round_in === null || !hasRoundsLeft(tournament);
    if (this.#countdown.textContent !== text) this.#countdown.textContent = text;
  }
}

function organiserOf({ organiser }) {
  const name = organiser.id ? playerName(organiser) : seatNames([organiser])[0];
  return t("tournament.organiser", { name });
}

function about(tournament, stage, organiser, start) {
  const reach = t(tournament.listed ? "tournament.listed" : "tournament.unlisted");
  return [
    el("h1", nameOf(tournament)),
    el("div.row", el("span.tag.stage", stage), el("span.faint", `${organiser} · ${reach}`)),
    el("p.faint", formatOf(tournament)),
    start && el("p.start-time", start),
  ];
}

function newsOf(tournament, entrants) {
  const { status, round, rounds, finished, match_id, clock } = tournament;
  const { cancel_reason, join_eligibility, starts_at, entrant_count } = tournament;
  const mayJoin = join_eligibility === "allowed";
  const own = entrants.find(({ isOwn }) => isOwn);
  const playing = rounds.at(-1)?.tables.filter(({ ended }) => !ended).length;
  const isOpen = hasRoundsLeft(tournament);
  const promise = t(clock.turn_days ? "tournament.entered_days" : "tournament.entered_live");
  return [
    cancel_reason && t(`tournament.reason.${cancel_reason}`),
    isOpen && !round && starts_at && entrant_count < 2 && t("tournament.needs_entrants"),
    own &&
      round > 0 &&
      t(finished ? "tournament.your_result" : "tournament.your_place", {
        place: own.place,
        count: entrants.length,
        points: points(own.points),
      }),
    playing && t("tournament.playing", { count: playing }),
    isOpen && status === "active" && !match_id && promise,
    mayJoin && status === "withdrawn" && t("tournament.you_withdrew"),
    mayJoin && !status && round > 0 && t("tournament.late"),
    obstacleOf(tournament),
  ];
}

/** Why the reader cannot join. A guest who needs an account is asked for one by Join instead. */
function obstacleOf({ join_eligibility }) {
  const key = OBSTACLE_KEYS[join_eligibility];
  return key ? t(key, { count: MAX_ENTRANTS }) : false;
}
