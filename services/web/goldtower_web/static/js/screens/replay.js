// A finished match's replay, with the ways on to its review and its rematch.

import { el, fill, icon } from "../dom.js";
import { dismiss, onInboxChange, openNotices } from "../inbox.js";
import { call, tolerate } from "../link/calls.js";
import { player } from "../link/session.js";
import { openReplay } from "../match/replay.js";
import { address } from "../navigation.js";
import { askForRematch } from "../rooms/seating.js";
import { onVisible } from "../visibility.js";
import { button } from "../widgets/buttons.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";

export async function showReplay(screen, match_id, start = "") {
  const { page, signal, kept } = screen;
  const replay = await openReplay(screen, match_id);
  const [review, rematch] = [el("a.button.small", icon("graph"), t("review.title")), el("div.row")];
  replay.onMove = (position) => (review.href = address("review", match_id, position));
  fill(page, replay.layOut([el("div.row", el("h2.grow", t("replay.title")), review), rematch]));
  replay.show(kept.position ?? (start === "end" ? Infinity : 0));
  if (start !== "end") return;
  const offerRematch = (code) =>
    fill(
      rematch,
      button(".primary", t("after.rematch"), () => askForRematch(code)),
    );
  const answer = () => answerNotice(match_id, kept, offerRematch, signal).catch(report);
  onInboxChange(answer, signal);
  onVisible(answer, signal);
  if (kept.rematchIn) offerRematch(kept.rematchIn);
  answer();
}

/** Closes the notice of this match's end, which has now been seen, and offers its room's rematch. */
async function answerNotice(matchId, kept, offerRematch, signal) {
  const notice = openNotices().find(({ match_id }) => match_id === matchId);
  if (!notice || kept.isAnswered || document.hidden) return;
  kept.isAnswered = true;
  if (!notice.dropped) await dismiss([notice]); // That one is for the player to dismiss.
  const code = notice.room_code;
  if (!code) return;
  const room = await call("room", { code }, { signal }).catch(tolerate("ROOM_NOT_FOUND"));
  if (!room?.awaited.some(({ id }) => id === player().id)) return;
  kept.rematchIn = code;
  offerRematch(code);
}
