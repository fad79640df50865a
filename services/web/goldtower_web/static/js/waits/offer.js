// Asks the player whether they take the table that has been found.

import { el } from "../dom.js";
import { chime } from "../match/alerts.js";
import { alertInTitle } from "../title.js";
import { button } from "../widgets/buttons.js";
import { language, t } from "../words.js";
import { allWaits } from "./waits.js";

const TICK_MS = 250;

let shown = null;

export function showOffer() {
  const wait = allWaits().find(({ offer }) => offer?.needsAnswer);
  const key = wait && `${wait.offer.id} ${language()}`;
  if (key === shown?.key) return;
  shown?.remove();
  shown = wait && { key, remove: ask(wait) };
  alertInTitle("table.in_title", Boolean(wait));
}

/** Opens the dialog, which stays across screens. Returns a function that removes it. */
function ask(wait) {
  const { deadline } = wait.offer;
  const countdown = el("p.figure", { role: "timer" });
  const tick = () => {
    const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    countdown.textContent = t("seconds", { seconds });
  };
  // The title takes the focus, so that a key that was meant for the board answers nothing.
  const title = el("h2", { tabindex: -1, autofocus: true }, t("table.found"));
  const dialog = el(
    "dialog.table-offer",
    { role: "alertdialog", "aria-label": t("table.found") },
    title,
    el("p", wait.name),
    countdown,
    el("p.faint", t("table.text")),
    el(
      "div.row",
      button("", t("decline"), () => wait.leave()),
      button(".primary", t("accept"), () => wait.accept()),
    ),
  );
  dialog.onclose = () => dialog.showModal(); // Escape is no answer.
  document.body.append(dialog);
  dialog.showModal();
  chime();
  tick();
  const ticking = setInterval(tick, TICK_MS);
  return () => {
    clearInterval(ticking);
    dialog.onclose = null;
    dialog.close();
    dialog.remove();
  };
}
