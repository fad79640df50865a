// A queue's own screen. Opening it joins the queue, and leaving the screen does not leave that.

import { departed } from "../departures.js";
import { el, fill, icon, refresh } from "../dom.js";
import { ensurePlayer } from "../link/calls.js";
import { hasAccount } from "../link/session.js";
import { address, go, redirect } from "../navigation.js";
import { waitAt, waitInQueue } from "../waits/waits.js";
import { button } from "../widgets/buttons.js";
import { notify } from "../widgets/notices.js";
import { minutesAndSeconds, t } from "../words.js";
import { startBotMatch } from "./home.js";
import { presetRoom } from "./new-room.js";

/** The request id is the history entry's, so a reload never joins a queue that was left. */
export async function showQueue({ page, signal, kept, entryId }, typedMode, typedSeats) {
  const [mode, seats] = [typedMode || "casual", Number(typedSeats || 2)];
  if (mode === "ranked" && !hasAccount()) {
    notify(t("refusal.ACCOUNTS_ONLY"));
    return redirect("account");
  }
  if (kept.hasWaited && !waitAt("queue", mode, seats)) return redirect();
  history.replaceState(history.state, "", address("queue", mode, seats));
  const [progress, alone] = [el("div.progress"), el("div.alone")];
  const cancel = () => (kept.hasWaited ? waitAt("queue", mode, seats).leave() : redirect());
  fill(
    page,
    el(
      "section.sheet.centred",
      el("h1", t("queue.title", { mode: t(`mode.${mode}`), seats })),
      el("div.spinner", icon("die")),
      progress,
      el("p.faint", t("queue.meanwhile")),
      el(
        "div.row",
        button(".primary", t("queue.play_bot"), startBotMatch),
        el("a.button", { href: address() }, t("queue.browse")),
        button("", t("cancel"), cancel),
      ),
      alone,
    ),
  );
  await departed();
  const owner = await ensurePlayer();
  signal.throwIfAborted();
  const wait = waitInQueue(owner, mode, seats, entryId);
  kept.hasWaited = true;
  await wait.show((state) => {
    fill(progress, describe(state));
    const isAlone = state.players_waiting < 2 && !state.offer;
    refresh(alone, isAlone, () => isAlone && roomOverDays(mode, seats));
  }, signal);
}

function describe({ waited, players_waiting: count, bots_in, held_for, offer }) {
  if (offer) return el("p", t("table.waiting"));
  if (held_for) return el("p", t("queue_held", { seconds: Math.ceil(held_for) }));
  return [
    el("p.figure", minutesAndSeconds(Math.floor(waited))),
    el("p", count > 1 ? t("queue.waiting", { count }) : t("queue.alone")),
    bots_in !== null && el("p.faint", t("queue.bots_in", { seconds: Math.ceil(bots_in) })),
  ];
}

function roomOverDays(mode, seats) {
  const open = () => {
    presetRoom({ seats: String(seats), clock: "days", listed: true, rated: mode === "ranked" });
    go("new-room");
  };
  return [el("p.faint", t("queue.days_text")), button("", t("queue.days"), open)];
}
