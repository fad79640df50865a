// A player's rating, its graph, the reader's record against them, and their finished matches.

import { el, fill, icon } from "../dom.js";
import { call } from "../link/calls.js";
import { player as signedIn } from "../link/session.js";
import { playerName, seatNames } from "../names.js";
import { address } from "../navigation.js";
import { canChallenge, challengeButton } from "../players/challenge.js";
import { mannersButton } from "../players/manners.js";
import { recentOpponents } from "../players/recent-opponents.js";
import { pagedList } from "../widgets/pages.js";
import { ratingGraph } from "../widgets/rating-graph.js";
import { modeName, ratingBasis, ratingLimit } from "../widgets/ratings.js";
import { language, signed, t } from "../words.js";

const PAGE_SIZE = 50;
const GRAPHED_MATCHES = 100;

export async function showProfile({ page, signal, kept }, player_id = "") {
  kept.profile ??= await call("profile", { player_id }, { signal });
  const { player, rating, head_to_head } = kept.profile;
  const ownSeat = (match) => match.seats.find((seat) => seat.player_id === player.id);
  async function history(wanted) {
    const { matches, next_cursor } = await call("history", { player_id, ...wanted }, { signal });
    return { entries: matches, cursor: next_cursor };
  }
  kept.rated ??= rating ? (await history({ rated_only: true, size: GRAPHED_MATCHES })).entries : [];
  const list = await pagedList(
    kept,
    (cursor) => history({ cursor, size: PAGE_SIZE }),
    (match) => pastMatch(match, ownSeat(match)),
    t("no_finished_matches"),
  );
  const ratingLine = rating
    ? el("p", el("b.figure.large", rating.value), " ", el("span.faint", ratingBasis(rating)))
    : el("p", el("a", { href: address("account") }, t("refusal.ACCOUNTS_ONLY")));
  const isOwn = player.id === signedIn()?.id;
  fill(
    page,
    el(
      "section.sheet",
      el("h1", playerName(player)),
      ratingLine,
      !isOwn && rivalry(player, head_to_head),
      graph(kept.rated.map(ownSeat)),
      isOwn && recentOpponents(player, kept, signal),
      el("h2", t(isOwn ? "profile.history" : "profile.public_history")),
      list,
    ),
  );
}

function rivalry(player, record) {
  const hasMet = record && record.wins + record.losses + record.draws > 0;
  return [
    el("p.head-to-head", hasMet ? t("profile.record", record) : t("profile.never_met")),
    el(
      "div.row",
      canChallenge(player) && challengeButton(player, ".primary"),
      mannersButton(player),
    ),
  ];
}

/** The rating graph, from the player's own seats, newest first. */
function graph(seats) {
  const rated = seats.filter((seat) => seat.rating !== null).reverse();
  if (!rated.length) return null;
  const before = rated[0].rating - rated[0].rating_change;
  return ratingGraph([before, ...rated.map((seat) => seat.rating)]);
}

function pastMatch(match, own) {
  const { match_id, ended_at, seats } = match;
  const rivals = seatNames(seats).filter((_, seat) => seats[seat] !== own);
  const when = new Date(ended_at).toLocaleString(language(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const link = (screen, picture) => {
    const title = t(`${screen}.title`);
    const attributes = { href: address(screen, match_id), "aria-label": title, title };
    return el("a.button.round", attributes, icon(picture));
  };
  return el(
    "li",
    el("span.medal", { "data-place": own.place }, t(`place.${own.place}`)),
    el(
      "div.grow",
      el("p", t("profile.against", { names: rivals.join(t("comma")) })),
      el("p.faint", `${modeName(match)} · ${when}`),
      ratingLimit(own),
    ),
    own.rating !== null && el("b", signed(own.rating_change)),
    link("review", "graph"),
    link("replay", "play"),
  );
}
