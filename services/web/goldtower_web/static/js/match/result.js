// The result and the next actions, shown once the match is over or the player has resigned.

import { el, fill, icon } from "../dom.js";
import { call } from "../link/calls.js";
import { address, go } from "../navigation.js";
import { canChallenge, challengeButton } from "../players/challenge.js";
import { rivalsAt } from "../players/manners.js";
import { button } from "../widgets/buttons.js";
import { report } from "../widgets/notices.js";
import { ratingLimit } from "../widgets/ratings.js";
import { signed, t } from "../words.js";
import { hasHumanRival, say } from "./phrases.js";

const PLAYED_AGAIN = ["bots", "casual", "ranked"];

export function outcome({ result, seat }, wasDropped) {
  if (!result) return t(wasDropped ? "after.dropped" : "after.resigned");
  if (wasDropped) return t("after.placed_dropped", { place: t(`place.${result.places[seat]}`) });
  if (seat === null) return t("event.game_over", { ending: t(`ending.${result.ending}`) });
  if (result.places[seat] > 1)
    return t("after.placed", { place: t(`place.${result.places[seat]}`) });
  return t(result.places.filter((place) => place === 1).length > 1 ? "shared_win" : "win");
}

export function resultPanel(view, rematch, signal) {
  const { game, rated, match_id, room_code, tournament_id, mode } = view;
  const [isSeated, rating] = [game.seat !== null, el("div")];
  const link = (label, ...to) => el("a.button", { href: address(...to) }, label);
  if (isSeated && game.result && rated) showRating(view, rating, signal).catch(report);
  const offersRematch = isSeated && game.result && room_code;
  if (offersRematch) rematch.follow();
  const thanks = () => say(match_id, "good-game");
  const toTournament = { href: address("tournament", tournament_id) };
  const ways = [
    offersRematch ? rematch.button : null,
    tournament_id ? el("a.button.primary", toTournament, t("tournament.back")) : null,
    isSeated &&
      PLAYED_AGAIN.includes(mode) &&
      button(".primary", t("after.again"), () => playAgain(view)),
    game.result &&
      (isSeated || !room_code) && [
        link(t("review.title"), "review", match_id),
        link(t("replay.title"), "replay", match_id),
      ],
    link(t("go_home")),
  ];
  const manners = game.result &&
    hasHumanRival(view) && [
      button(".small", [icon("speech"), t("phrase.good-game")], thanks),
      rivalsAt(view)
        .filter(({ player }) => canChallenge(player))
        .map(challenge),
    ];
  return el("div.result-panel", rating, rematch.news, el("div.row", ways), el("div.row", manners));
}

const challenge = ({ player, name }) =>
  challengeButton(player, ".small", el("span", t("challenge.title", { name })));

async function showRating({ match_id, game }, node, signal) {
  const own = (await call("summary", { match_id }, { signal })).seats[game.seat];
  if (own.rating === null) return;
  const figure = t("your_rating", { rating: own.rating, change: signed(own.rating_change) });
  fill(node, el("p.figure", figure), ratingLimit(own));
}

async function playAgain({ mode, seats }) {
  if (mode !== "bots") return go("queue", mode, seats.length);
  const bots = seats.filter(({ player }) => !player).map(({ bot }) => bot);
  go("match", await call("start_bot_match", { bots }));
}
