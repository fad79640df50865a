// Challenging an account: a room for two, with the other seat held for them.

import { el } from "../dom.js";
import { hasAccount, player } from "../link/session.js";
import { playerName } from "../names.js";
import { openRoom } from "../rooms/seating.js";
import { readStored, writeStored } from "../storage.js";
import { button } from "../widgets/buttons.js";
import { openDialog } from "../widgets/dialogs.js";
import { checkbox, form, select } from "../widgets/forms.js";
import { t } from "../words.js";

const OVER_DAYS = { turn_days: 3, reserve_days: 7 };

export const canChallenge = (other) => !other.guest && other.id !== player()?.id;

export const challengeButton = (other, look, label = t("challenge.verb")) =>
  button(look, label, () => openChallenge(other), { "data-key": `challenge-${other.id}` });

function openChallenge(other) {
  const last = readStored("challenge") ?? {};
  const clocks = [
    ["live", t("room.clock_live")],
    ["days", t("challenge.days", { count: OVER_DAYS.turn_days })],
  ];
  const fields = hasAccount()
    ? [
        select(t("room.clock"), "clock", clocks, last.clock),
        other.bot || player().bot
          ? el("p.faint", t("challenge.with_bot"))
          : checkbox(t("room.rated"), "rated", Boolean(last.rated)),
      ]
    : el("p.faint", t("challenge.as_guest"));
  async function action(choices) {
    writeStored("challenge", choices);
    const times = choices.clock === "days" && OVER_DAYS;
    await openRoom({ seats: 2, invite: [other.name], rated: Boolean(choices.rated), ...times });
  }
  const title = t("challenge.title", { name: playerName(other) });
  openDialog(title, form({ fields, submit: t("challenge.send"), action }));
}
