// The form that makes a tournament.

import { accountNeeded } from "../account/sign-in.js";
import { el, fill } from "../dom.js";
import { newId } from "../history-entries.js";
import { call } from "../link/calls.js";
import { hasAccount } from "../link/session.js";
import { redirect, showAgain } from "../navigation.js";
import { clockFields, readClock, USUAL_CLOCK } from "../rooms/clock-fields.js";
import { HouseRuleFields, readHouseRules } from "../rooms/house-rules.js";
import { localTime } from "../tournaments/summary.js";
import { checkbox, form, input, select } from "../widgets/forms.js";
import { t } from "../words.js";
import { seatOptions } from "./home.js";

const MAX_ROUNDS = 12;

export function showNewTournament({ page, kept }) {
  if (!hasAccount()) return fill(page, accountNeeded(t("tournament.accounts"), showAgain));
  kept.chosen ??= { seats: "4", rounds: "3", goal: "5000", listed: true, ...USUAL_CLOCK };
  const [rules, when] = [new HouseRuleFields(kept.chosen), el("p.faint.start-time")];
  const node = form({
    fields: fields(kept.chosen, when, rules),
    submit: t("tournament.create"),
    action: create,
    limits: t("tournament.name_limits"),
  });
  function draw() {
    const { start } = kept.chosen;
    rules.draw(kept.chosen);
    fill(
      when,
      start ? t("tournament.starts", { time: localTime(start) }) : t("tournament.start_text"),
    );
  }
  node.addEventListener("input", () => {
    kept.chosen = Object.fromEntries(new FormData(node));
    draw();
  });
  draw();
  const about = el("p.faint", t("tournament.about"));
  fill(page, el("section.sheet.terms", el("h1", t("tournament.new")), about, node));
}

function fields(chosen, when, rules) {
  const tick = (label, name) => checkbox(label, name, Boolean(chosen[name]));
  const rounds = Array.from({ length: MAX_ROUNDS }, (_, index) => [
    String(index + 1),
    t("tournament.round_count", { count: index + 1 }),
  ]);
  // Without a `max`, a browser takes a year of six digits.
  const start = { type: "datetime-local", max: "9999-12-31T00:00", required: false };
  return [
    input(t("tournament.name"), "name", { autocomplete: "off", value: chosen.name }),
    select(t("home.seats"), "seats", seatOptions(), chosen.seats),
    select(t("tournament.rounds"), "rounds", rounds, chosen.rounds),
    clockFields(chosen),
    input(t("tournament.start_time"), "start", { ...start, value: chosen.start }),
    when,
    tick(t("tournament.listed_choice"), "listed"),
    tick(t("tournament.bots_choice"), "bots_admitted"),
    tick(t("room.rated_choice"), "rated"),
    el("div.for-unrated", rules.nodes),
  ];
}

async function create(chosen) {
  const { name, seats, rounds, start, listed, bots_admitted, rated } = chosen;
  const made = await call("create_tournament", {
    request_id: newId(),
    name,
    seats: Number(seats),
    rounds: Number(rounds),
    ...readClock(chosen),
    ...(rated ? { rated: true } : { rules: readHouseRules(chosen) }),
    listed: Boolean(listed),
    bots_admitted: Boolean(bots_admitted),
    starts_at: start ? new Date(start).toISOString() : null, // It is typed in the device's zone.
  });
  redirect("tournament", made.id);
}
