// The notices about a seat in a room: an invitation, a request for a rematch, and a refusal.

import { el, fill } from "../dom.js";
import { dismiss, onInboxChange, openNotices } from "../inbox.js";
import { call, tolerate } from "../link/calls.js";
import { chime } from "../match/alerts.js";
import { seatNames } from "../names.js";
import { address } from "../navigation.js";
import { mannersButton } from "../players/manners.js";
import { alertInTitle } from "../title.js";
import { onVisible } from "../visibility.js";
import { button, iconButton } from "../widgets/buttons.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";
import { askForRematch, joinRoom } from "./seating.js";
import { termsOf } from "./terms.js";

const ACCEPT = { invited: joinRoom, rematch: askForRematch };

const rooms = new Map(); // A promise of each open invitation's room, by the notice's id.

export const isAboutSeat = ({ kind }) => kind in ACCEPT || kind === "declined";

/** Sounds for each new request, and shows it in the title of a hidden tab. */
export function announceInvitations() {
  let known = [];
  onInboxChange(() => {
    const ids = openNotices()
      .filter(({ kind }) => kind in ACCEPT)
      .map(({ id }) => id);
    if (ids.some((id) => !known.includes(id))) chime();
    known = ids;
    for (const id of rooms.keys()) if (!ids.includes(id)) rooms.delete(id);
    alertInTitle("inbox.title_invited", ids.length > 0 && document.hidden);
  });
  onVisible(() => alertInTitle("inbox.title_invited", false));
}

export function invitationBanner(notice) {
  const { kind, room_code: code, rivals } = notice;
  const text = el("p", t(`inbox.${kind}`, { names: seatNames(rivals).join(t("comma")) }));
  const sender = rivals[0]?.player;
  const answers =
    kind in ACCEPT
      ? [
          button(".small.primary", t("accept"), () => ACCEPT[kind](code)),
          button(".small", t("decline"), () => call("leave_room", { code })),
          sender && mannersButton(sender, { room_code: code }),
        ]
      : el("a.button.small", { href: address("room", code) }, t("inbox.open"));
  return el(
    "div.banner",
    el("div.grow", text, kind in ACCEPT && terms(notice)),
    el(
      "div.row",
      answers,
      iconButton("close", t("inbox.dismiss"), () => dismiss([notice])),
    ),
  );
}

function terms({ id, room_code: code }) {
  const node = el("a.faint", { href: address("room", code) }, t("room.title", { code }));
  if (!rooms.has(id))
    rooms.set(id, call("room", { code }).catch(tolerate("ROOM_NOT_FOUND")).catch(report));
  rooms
    .get(id)
    .then((room) => room && fill(node, `${t("seats", { count: room.seats })} · ${termsOf(room)}`));
  return node;
}
