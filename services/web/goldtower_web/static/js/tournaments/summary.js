// A tournament in words: its terms, its start, how far it has got, and its points.

import { isolate } from "../dom.js";
import { termsOf } from "../rooms/terms.js";
import { language, t } from "../words.js";

export const nameOf = ({ name }) => isolate(name);

export const formatOf = (tournament) =>
  [
    t("tournament.tables_of", { seats: tournament.seats }),
    t("tournament.round_count", { count: tournament.round_count }),
    termsOf(tournament),
    tournament.bots_admitted && t("tournament.with_bots"),
  ]
    .filter(Boolean)
    .join(" · ");

/** A time in the reader's own zone, which it names. */
export const localTime = (time) =>
  new Date(time).toLocaleString(language(), {
    year: "numeric",
    month: "short",
    day: "numeric",
    weekday: "short",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "long",
  });

export function startOf({ starts_at, round, finished }) {
  if (round) return t("tournament.started", { time: localTime(starts_at) });
  if (finished) return null;
  return starts_at
    ? t("tournament.starts", { time: localTime(starts_at) })
    : t("tournament.by_hand");
}

export function stageOf({ finished, cancelled, round, round_count }) {
  if (!round) return t(cancelled ? "tournament.called_off" : "tournament.open");
  if (finished) return t(cancelled ? "tournament.ended_early" : "tournament.finished");
  return t("tournament.round_of", { round, count: cancelled ? round : round_count });
}

export const hasRoundsLeft = ({ finished, cancelled, round, round_count }) =>
  !finished && !cancelled && round < round_count;

export const points = (number) => number.toLocaleString(language(), { maximumFractionDigits: 2 });
