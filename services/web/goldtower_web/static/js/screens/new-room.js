// The form that opens a room.

import { accountNeeded } from "../account/sign-in.js";
import { el, fill } from "../dom.js";
import { hasAccount, player } from "../link/session.js";
import { clockFields, readClock, USUAL_CLOCK } from "../rooms/clock-fields.js";
import { HouseRuleFields, readHouseRules } from "../rooms/house-rules.js";
import { openRoom } from "../rooms/seating.js";
import { checkbox, form, input, select } from "../widgets/forms.js";
import { t } from "../words.js";
import { seatOptions } from "./home.js";

const INVITATIONS = ["invite_1", "invite_2", "invite_3"];

// The last choices in this tab. They outlive the screen, which signing in draws anew.
let chosen = { seats: "4", goal: "5000", ...USUAL_CLOCK };

export function presetRoom(choices) {
  Object.assign(chosen, choices);
}

const needsAccount = () => (chosen.clock === "days" || chosen.rated) && !hasAccount();

export function showNewRoom({ page, kept }) {
  if (player()?.bot) presetRoom({ listed: false, rated: false });
  const [title, signIn, rules] = [t("room.create"), el("div"), new HouseRuleFields(chosen)];
  const invitations = INVITATIONS.map((name) =>
    input(t("room.invite_optional"), name, {
      required: false,
      autocomplete: "off",
      value: chosen[name],
    }),
  );
  const node = form({ fields: fields(invitations, rules), submit: title, action: submit });
  function drawSignIn() {
    const why = t(chosen.clock === "days" ? "days.accounts" : "room.rated_accounts");
    fill(signIn, kept.wasRefused && needsAccount() ? accountNeeded(why, create) : null);
  }
  function draw() {
    rules.draw(chosen);
    // One more field for each name that is given, as far as the seats go.
    const given = INVITATIONS.findLastIndex((name) => chosen[name]) + 1;
    for (const [index, field] of invitations.entries())
      field.hidden = index > given || index >= chosen.seats - 1;
  }
  async function submit() {
    if (!needsAccount()) return create();
    kept.wasRefused = true;
    drawSignIn();
    signIn.scrollIntoView();
    signIn.querySelector("input").focus({ preventScroll: true });
  }
  node.addEventListener("input", ({ target }) => {
    chosen = Object.fromEntries(new FormData(node));
    draw();
    if (["clock", "rated"].includes(target.name)) drawSignIn();
  });
  draw();
  drawSignIn();
  fill(page, el("section.sheet.terms", el("h1", title), node), signIn);
}

function fields(invitations, rules) {
  const tick = (label, name) => checkbox(label, name, Boolean(chosen[name]));
  const isPerson = !player()?.bot;
  return [
    select(t("home.seats"), "seats", seatOptions(), chosen.seats),
    clockFields(chosen),
    isPerson && tick(t("room.listed_choice"), "listed"),
    invitations,
    isPerson && tick(t("room.rated_choice"), "rated"),
    el("div.for-unrated", tick(t("room.hints"), "hints"), rules.nodes),
  ];
}

async function create() {
  const { seats, hints, listed, rated } = chosen;
  const times = readClock(chosen);
  const play = rated ? { rated: true } : { rules: readHouseRules(chosen), hints: Boolean(hints) };
  const names = INVITATIONS.slice(0, seats - 1).map((name) => chosen[name]?.trim());
  const invite = names.filter(Boolean);
  await openRoom({ seats: Number(seats), listed: Boolean(listed), invite, ...times, ...play });
  for (const name of INVITATIONS) delete chosen[name]; // The next room is not for them.
}
