// What happened while the player was elsewhere: news of matches and tournaments, and invitations.

import { el, isolate, refresh } from "../dom.js";
import { dismiss, openNotices } from "../inbox.js";
import { seatNames } from "../names.js";
import { address, currentParts, isAt } from "../navigation.js";
import { invitationBanner, isAboutSeat } from "../rooms/invitations.js";
import { language, t } from "../words.js";
import { button, iconButton } from "./buttons.js";

const MAX_SHOWN_NOTICES = 3;

const SENTENCES = {
  "match-began": (names, { tournament_id }) =>
    t(tournament_id ? "inbox.round_began" : "inbox.began", { names }),
  dropped: (names) => t("inbox.dropped", { names }),
  "match-ended": (names, { place, dropped }) => {
    if (!place) return t("inbox.called_off", { names });
    const blanks = { names, place: t(`place.${place}`) };
    return t(dropped ? "inbox.ended_dropped" : "inbox.ended", blanks);
  },
  "tournament-soon": (_, { tournament_name }) =>
    t("inbox.tournament_soon", { name: isolate(tournament_name) }),
  "tournament-ended": (_, { tournament_name, place }) => {
    const blanks = { name: isolate(tournament_name), place };
    return t(place ? "inbox.tournament_ended" : "inbox.tournament_called_off", blanks);
  },
};

let roomOfResult = null;

/** Leaves a room's rematch to the result on screen, until `signal` ends that screen. */
export function hideRematchNotices(code, signal) {
  roomOfResult = code;
  signal.addEventListener("abort", () => {
    roomOfResult = null;
    showInboxNotices();
  });
  showInboxNotices();
}

/** Whether it shows at a table too. An entrant must know to be free in time for a tournament. */
const isUrgent = (notice) => isAboutSeat(notice) || notice.kind === "tournament-soon";

function isOnScreen({ kind, match_id, room_code, tournament_id }) {
  if (tournament_id) return !match_id && isAt("tournament", tournament_id);
  if (!isAboutSeat({ kind })) return false;
  return isAt("room", room_code) || (kind !== "invited" && room_code === roomOfResult);
}

export function showInboxNotices() {
  const open = openNotices().filter((each) => !isOnScreen(each));
  const urgent = open.filter(isUrgent).slice(-MAX_SHOWN_NOTICES).reverse();
  // News can wait until the player has left the table, and a queue leads there by itself.
  const isPlaying = ["match", "queue"].includes(currentParts()[0]);
  const notices = isPlaying ? [] : open.filter((each) => each.kind in SENTENCES && !isUrgent(each));
  refresh(document.querySelector(".invitations"), [urgent, language()], () =>
    urgent.map((each) => (isAboutSeat(each) ? invitationBanner(each) : row(each))),
  );
  refresh(document.querySelector(".inbox"), [notices, language()], () => [
    notices.slice(-MAX_SHOWN_NOTICES).reverse().map(row),
    notices.length > MAX_SHOWN_NOTICES &&
      button(".small", t("inbox.dismiss_all", { count: notices.length }), () => dismiss(notices)),
  ]);
}

function row(notice) {
  const text = SENTENCES[notice.kind](seatNames(notice.rivals).join(t("comma")), notice);
  const { kind, match_id, tournament_id } = notice;
  const hasEnded = kind === "match-ended" || kind === "tournament-ended";
  const href = match_id ? address("match", match_id) : address("tournament", tournament_id);
  const label = t(hasEnded ? "inbox.result" : "inbox.open");
  const link = el("a.button.small", { href }, label);
  return el(
    "div.banner",
    el("p.grow", text),
    (!hasEnded || notice.place > 0) && link,
    iconButton("close", t("inbox.dismiss"), () => dismiss([notice])),
  );
}
