// A tournament's standings, or before its start, its entrants.

import { el, refresh } from "../dom.js";
import { call } from "../link/calls.js";
import { button, iconButton } from "../widgets/buttons.js";
import { download } from "../widgets/download.js";
import { t } from "../words.js";
import { entrantLink } from "./entrants.js";
import { LongList } from "./long-list.js";
import { hasRoundsLeft, points } from "./summary.js";

const ROWS_AT_FIRST = 16;

export class Standings {
  node = el("section.sheet.standings");
  #list;
  #actions;

  constructor(kept, actions, drawAgain) {
    this.#list = new LongList(kept, "allStandings", ROWS_AT_FIRST, drawAgain);
    this.#actions = actions;
  }

  draw(tournament, entrants) {
    const [shown, { round, finished }] = [this.#list.shown(entrants), tournament];
    const mayRemove = this.#actions.isOrganiser && hasRoundsLeft(tournament);
    const title = round
      ? t(finished ? "tournament.final_standings" : "tournament.standings")
      : t("tournament.entrant_count", { count: entrants.length });
    refresh(this.node, [title, shown, entrants.length, mayRemove], () => [
      el("h2", title),
      round ? this.#table(shown, mayRemove) : this.#entrants(shown, mayRemove),
      el(
        "div.row",
        this.#list.toggle(entrants.length),
        round > 0 &&
          button(".small", t("tournament.download"), () => save(tournament), { "data-key": "csv" }),
      ),
      round > 0 && el("p.faint", t("tournament.scoring")),
      round > 0 && el("p.faint", t(`tournament.tie_break.${tournament.tie_break}`)),
    ]);
  }

  #entrants(shown, mayRemove) {
    const row = (entrant) =>
      el(
        "li",
        { "data-own": entrant.isOwn },
        el("div.grow", entrantLink(entrant)),
        mayRemove && this.#removal(entrant),
      );
    return shown.length > 0 && el("ul.listing", shown.map(row));
  }

  #table(shown, mayRemove) {
    const heading = (key) => el("th", { scope: "col" }, t(`tournament.column_${key}`));
    const row = (entrant) =>
      el(
        "tr",
        { "data-own": entrant.isOwn },
        el("td", el("span.medal", { "data-place": entrant.place }, entrant.place)),
        el(
          "th",
          { scope: "row" },
          el("div.row", el("div.grow", entrantLink(entrant), statusOf(entrant)), [
            mayRemove && this.#removal(entrant),
          ]),
        ),
        el("td", el("b", points(entrant.points))),
        el("td", points(entrant.rivals_points)),
        el("td", entrant.wins),
      );
    const head = el("tr", ["place", "name", "points", "rivals", "wins"].map(heading));
    return el("table", el("thead", head), el("tbody", shown.map(row)));
  }

  #removal(entrant) {
    if (entrant.isOwn || !["active", "withdrawn"].includes(entrant.status)) return null;
    const label = t("room.remove_member", { name: entrant.name });
    const key = { "data-key": `remove-${entrant.player.id}` };
    return iconButton("close", label, () => this.#actions.remove(entrant), key);
  }
}

const statusOf = ({ status }) => status !== "active" && el("p.faint", t(`entrant.${status}`));

async function save({ id, name }) {
  download(`${name}.csv`, "text/csv", await call("export_tournament", { tournament_id: id }));
}
