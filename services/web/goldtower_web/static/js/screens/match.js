// Following a match, from a seat or as a spectator.

import { fill } from "../dom.js";
import { call, tolerate } from "../link/calls.js";
import { player } from "../link/session.js";
import { matchWithPeople, openMatch } from "../live-match.js";
import { MatchController } from "../match/controller.js";
import { redirect } from "../navigation.js";
import { closeNotices } from "../tournaments/notices.js";
import { allWaits } from "../waits/waits.js";

export const showMatch = (screen, match_id) => follow(screen, { match_id });

export const showSpectating = (screen, match_id, room_code = "") =>
  follow(screen, { match_id, room_code, spectate: true });

async function follow({ page, signal, kept, isRedrawn }, watch) {
  if (!isRedrawn) Object.assign(kept, { steps: [], view: null, cursor: "", seen: null, recap: [] });
  kept.seen ??= watch.spectate ? 0 : await lastSeen(watch.match_id, signal);
  let controller = null;
  function startController() {
    controller = new MatchController(kept, signal);
    fill(page, controller.node);
    controller.begin();
    const { tournament_id } = kept.view; // Its organiser may have started it before its time.
    if (tournament_id) closeNotices(tournament_id, ["tournament-soon"], signal);
  }
  function onItem(update) {
    if (update.step) kept.steps.push(update.step);
    kept.view = update.view ?? kept.view;
    kept.cursor = watch.cursor = update.cursor;
    if (controller) controller.take(update);
    else if (kept.view) startController();
  }
  watch.cursor = kept.cursor;
  if (kept.view) startController();
  if (kept.view?.game.result) return;
  try {
    await call("watch", watch, { onItem, signal });
  } catch (error) {
    if (error.reason === "NOT_IN_MATCH" && !watch.spectate) redirect("watch", watch.match_id);
    else if (error.reason === "MATCH_NOT_FOUND")
      redirect("replay", watch.match_id, "end"); // Archived.
    else if (error.reason !== "MATCH_ABORTED" || !(await madeWayForPeople(kept.view))) throw error;
  }
}

/** Whether a match against bots was called off for a table with people, which is then opened. */
async function madeWayForPeople(view) {
  if (view?.mode !== "bots") return false;
  const matchId = await matchWithPeople(player());
  if (matchId) openMatch(matchId, { inPlace: true });
  return Boolean(matchId) || allWaits().some(({ offer }) => offer);
}

/** The last step that the player was shown, on any device. `watch` deals with these refusals. */
async function lastSeen(match_id, signal) {
  const asking = call("mark_seen", { match_id }, { signal });
  return (await asking.catch(tolerate("NOT_IN_MATCH", "MATCH_NOT_FOUND", "MATCH_ABORTED"))) ?? 0;
}
