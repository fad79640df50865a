// The list of tournaments: the player's own, the listed ones, and those that are finished.

import { el, fill } from "../dom.js";
import { call } from "../link/calls.js";
import { player } from "../link/session.js";
import { address } from "../navigation.js";
import { formatOf, nameOf, stageOf, startOf } from "../tournaments/summary.js";
import { pagedList } from "../widgets/pages.js";
import { t } from "../words.js";

export async function showTournaments({ page, signal, kept, isRedrawn }) {
  const list = (parameters) => call("tournaments", parameters, { signal });
  async function load(cursor) {
    const { tournaments, next_cursor } = await list({ cursor, finished: true });
    return { entries: tournaments, cursor: next_cursor };
  }
  const current = el("div.stack");
  function draw() {
    const own = kept.current.filter(isOwn);
    const others = kept.current.filter((each) => !isOwn(each));
    const part = (key, some) =>
      some.length > 0 && [el("h2", t(key)), el("ul.listing", some.map(row))];
    fill(
      current,
      part("tournament.yours", own),
      part("tournament.coming", others),
      !kept.current.length && el("p.faint", t("tournament.none")),
    );
  }
  const wasKept = Boolean(kept.current);
  kept.current ??= (await list({})).tournaments;
  const finished = await pagedList(kept, load, row, t("tournament.none_finished"));
  const organise = el("a.button.primary", { href: address("new-tournament") }, t("tournament.new"));
  const head = el("div.row", el("h1.grow", t("tournament.title")), organise);
  draw();
  fill(
    page,
    el("section.sheet.tournaments", head, current, el("h2", t("tournament.past")), finished),
  );
  if (!wasKept || isRedrawn) return;
  kept.current = (await list({})).tournaments; // The player is back, and may have joined one.
  draw();
}

const isOwn = ({ status, organiser }) => Boolean(status) || organiser.id === player()?.id;

function row(tournament) {
  const { id, entrant_count: count, status } = tournament;
  const entrants = t("tournament.entrant_count", { count });
  return el(
    "li",
    el(
      "div.grow",
      el("a", { href: address("tournament", id), "data-key": id }, nameOf(tournament)),
      el(
        "div.row",
        el("span.tag", stageOf(tournament)),
        el("span.faint", status ? `${entrants} · ${t(`entrant.${status}`)}` : entrants),
      ),
      el("p.faint", startOf(tournament)),
      el("p.faint", formatOf(tournament)),
    ),
  );
}
