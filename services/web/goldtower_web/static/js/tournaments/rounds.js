// A tournament's tables, one round at a time.

import { el, icon, refresh } from "../dom.js";
import { address } from "../navigation.js";
import { button } from "../widgets/buttons.js";
import { t } from "../words.js";
import { LongList } from "./long-list.js";
import { points } from "./summary.js";

const TABLES_AT_FIRST = 6;

export class Rounds {
  node = el("section.sheet.rounds");
  #kept;
  #list;
  #drawAgain;

  /** `kept.round` is the round that was chosen. Without it, the newest is shown. */
  constructor(kept, drawAgain) {
    [this.#kept, this.#drawAgain] = [kept, drawAgain];
    this.#list = new LongList(kept, "allTables", TABLES_AT_FIRST, drawAgain);
  }

  draw({ rounds, match_id }, entrants) {
    this.node.hidden = !rounds.length;
    if (!rounds.length) return;
    const number = this.#kept.round ?? rounds.length;
    const { tables, byes, busy } = rounds[number - 1];
    const shown = this.#list.shown(
      tables.map((table, index) => described(table, index + 1, entrants, match_id)),
    );
    const absent = Object.entries({ byes, busy })
      .filter(([, standings]) => standings.length)
      .map(([why, standings]) => {
        const names = standings.map((each) => entrants[each].name).join(t("comma"));
        return t(`tournament.${why}`, { names });
      });
    refresh(this.node, [number, rounds.length, shown, absent], () => [
      el("h2", t("tournament.round", { round: number })),
      rounds.length > 1 && this.#choice(number, rounds.length),
      el("ul.tables", shown.map(tableRow)),
      el("div.row", this.#list.toggle(tables.length)),
      absent.map((text) => el("p.faint", text)),
    ]);
  }

  #choice(chosen, count) {
    const choose = (round) => {
      this.#kept.round = round < count ? round : null;
      this.#drawAgain();
    };
    const option = (round) =>
      button(".small", round, () => choose(round), {
        "aria-label": t("tournament.round", { round }),
        "aria-pressed": String(round === chosen),
        "data-key": `round-${round}`,
      });
    return el(
      "div.row.tabs",
      Array.from({ length: count }, (_, index) => option(index + 1)),
    );
  }
}

function described(table, number, entrants, ownMatchId) {
  const seats = table.seats.map(({ standing, ...seat }) => {
    const { name, isOwn } = entrants[standing];
    return { ...seat, name, isOwn };
  });
  seats.sort((a, b) => a.place - b.place);
  const isOwn = seats.some((seat) => seat.isOwn);
  return { ...table, number, seats, isOwn, isSeated: table.match_id === ownMatchId };
}

function tableRow(table) {
  const title = el("h3.grow", t("tournament.table", { number: table.number }));
  return el(
    "li",
    { "data-own": table.isOwn },
    el("div.row", title, wayIn(table)),
    table.seats.map(seatRow),
  );
}

function wayIn({ match_id, ended, aborted, isSeated }) {
  const link = (screen, picture, label) =>
    el(
      "a.button.small",
      { href: address(screen, match_id), "data-key": match_id },
      icon(picture),
      label,
    );
  if (aborted) return el("span.tag", t("tournament.called_off"));
  if (ended) return link("replay", "play", t("replay.title"));
  return isSeated ? link("match", "die", t("inbox.open")) : link("watch", "eye", t("live.watch"));
}

function seatRow(seat) {
  return el(
    "div.row",
    seat.place > 0 && el("span.faint", t(`place.${seat.place}`)),
    el("div.grow", seat.name),
    seat.no_show && el("span.tag", t("tournament.no_show")),
    seat.points !== null && el("b", `+${points(seat.points)}`),
  );
}
