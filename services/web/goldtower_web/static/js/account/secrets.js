// Shows a new recovery code or bot token over every screen, until the player has saved it.
// Neither is ever stored.

import { el, fill } from "../dom.js";
import { callAs } from "../link/calls.js";
import { onRecoveryCode } from "../link/requests.js";
import { onPlayerChange, player } from "../link/session.js";
import { button } from "../widgets/buttons.js";
import { copyField } from "../widgets/copying.js";
import { report } from "../widgets/notices.js";
import { onLanguageChange, t } from "../words.js";

const WORDS = {
  shown_code: ["recovery.code", "recovery.save_it"],
  bot_token: ["bot_account.token", "bot_account.save_it"],
};

const shown = new Map(); // Each secret, by its field's name.
let owner = null;
let delivery = null; // Shown with the recovery code, after a password change.

export function showSecrets() {
  onRecoveryCode((code) => {
    delivery = null;
    show("shown_code", code);
  });
  onPlayerChange(() => {
    if (owner === player()?.id) return;
    shown.clear();
    draw();
  });
  onLanguageChange(draw);
}

export const showBotToken = (token) => show("bot_token", token);

/** Shows which address can reset the password. A password change may have reverted or erased it. */
export function showResetAddress() {
  callAs(player(), "delivery")
    .then((result) => {
      delivery = result;
      draw();
    })
    .catch(report);
}

function describeResetAddress({ mail_confirmed, mail_address: address }) {
  return el("p", t(mail_confirmed ? "mail.reset_address" : "mail.no_reset_address", { address }));
}

function show(name, secret) {
  owner = player().id;
  shown.set(name, secret);
  draw();
  scrollTo(0, 0);
}

function draw() {
  fill(document.querySelector(".secrets"), [...shown].map(panel));
}

function panel([name, secret]) {
  const [label, advice] = WORDS[name];
  const done = () => {
    shown.delete(name);
    draw();
    document.querySelector("main").focus({ preventScroll: true });
  };
  return el(
    "div.sheet",
    el("p", t(advice)),
    copyField(t(label), name, secret),
    name === "shown_code" && delivery?.mail_offered && describeResetAddress(delivery),
    button(".primary", t("recovery.saved"), done),
  );
}
