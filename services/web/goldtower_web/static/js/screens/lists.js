// The leaderboard, and the matches that can be watched.

import { el, fill, icon } from "../dom.js";
import { call } from "../link/calls.js";
import { botName, playerName, seatNames } from "../names.js";
import { address, showAgain } from "../navigation.js";
import { canChallenge, challengeButton } from "../players/challenge.js";
import { button } from "../widgets/buttons.js";
import { pagedList } from "../widgets/pages.js";
import { modeName, ratingBasis } from "../widgets/ratings.js";
import { t } from "../words.js";

export async function showLeaderboard({ page, signal, kept }, which) {
  const bots = which === "bots";
  async function load(cursor) {
    const reply = await call("leaderboard", { cursor, bots }, { signal });
    kept.builtIn = reply.built_in;
    return { entries: reply.entries, cursor: reply.next_cursor };
  }
  const ifEmpty = t(bots ? "leaderboard.no_bots" : "no_leaders");
  const list = await pagedList(kept, load, leaderboardRow, ifEmpty);
  const tab = (label, isCurrent, ...to) =>
    el("a.button.small", { href: address(...to), "aria-current": isCurrent && "page" }, label);
  fill(
    page,
    el(
      "section.sheet",
      el("h1", t(bots ? "leaderboard.of_bots" : "leaderboard.title")),
      el(
        "div.row.tabs",
        tab(t("leaderboard.people"), !bots, "leaderboard"),
        tab(t("leaderboard.bots"), bots, "leaderboard", "bots"),
      ),
      el("p.faint", t("leaderboard.order")),
      bots && builtIn(kept.builtIn),
      list,
    ),
  );
}

function builtIn(levels) {
  const tag = ({ level, rating }) => el("span.tag", botName(level), " ", el("b", rating));
  return [el("p.faint", t("leaderboard.built_in")), el("div.row.built-in", levels.map(tag))];
}

function leaderboardRow({ position, profile: { player, rating } }) {
  const name = el("a", { href: address("player", player.id) }, playerName(player));
  return el(
    "li",
    el("span.medal", { "data-place": position }, position),
    el("div.grow", name, el("p.faint", ratingBasis(rating))),
    el("b.figure", rating.value),
    canChallenge(player) && challengeButton(player, ".small"),
  );
}

export async function showLiveMatches({ page, signal, kept }) {
  async function load(cursor) {
    const { matches, next_cursor } = await call("public_matches", { cursor }, { signal });
    return { entries: matches, cursor: next_cursor };
  }
  const list = await pagedList(kept, load, liveMatch, t("no_live_matches"));
  const again = el("div.row", button("", t("live.again"), showAgain));
  fill(page, el("section.sheet", el("h1", t("live.title")), list, again));
}

function liveMatch(match) {
  const { match_id, seats, deck_size } = match;
  return el(
    "li",
    el(
      "div.grow",
      el("p", seatNames(seats).join(t("comma"))),
      el("p.faint", `${modeName(match)} · ${t("match.deck")} ${deck_size}`),
    ),
    el("a.button", { href: address("watch", match_id) }, icon("eye"), t("live.watch")),
  );
}
