// The fields for a live clock or one in days, and reading them. Their form has the class "terms".

import { el } from "../dom.js";
import { select } from "../widgets/forms.js";
import { t } from "../words.js";

const MAX_TURN_DAYS = 14;
const MAX_RESERVE_DAYS = 30;

export const USUAL_CLOCK = { clock: "live", seconds: "30", turn_days: "3", reserve_days: "7" };

export function clockFields(chosen) {
  const choice = (label, name, options) => select(label, name, options, chosen[name]);
  const options = (values, label) => values.map((value) => [String(value), label(value)]);
  const days = (least, most) =>
    options([...Array(most + 1).keys()].slice(least), (count) =>
      count ? t("days.count", { count }) : t("days.no_reserve"),
    );
  const times = options([15, 30, 60, 300], (seconds) => t("seconds", { seconds }));
  const clocks = options(["live", "days"], (kind) => t(`room.clock_${kind}`));
  return [
    choice(t("room.clock"), "clock", clocks),
    el("div.for-live", choice(t("room.turn_time"), "seconds", times)),
    el(
      "div.for-days",
      choice(t("days.turn"), "turn_days", days(1, MAX_TURN_DAYS)),
      choice(t("days.reserve"), "reserve_days", days(0, MAX_RESERVE_DAYS)),
      el("p.faint", t("days.reserve_text")),
    ),
  ];
}

export const readClock = ({ clock, seconds, turn_days, reserve_days }) =>
  clock === "days"
    ? { turn_days: Number(turn_days), reserve_days: Number(reserve_days) }
    : { turn_seconds: Number(seconds) };
