// Draws a room, for its host, a member or an onlooker.

import { accountNeeded, nameGuest, signInForm } from "../account/sign-in.js";
import { depart } from "../departures.js";
import { el, icon, refresh } from "../dom.js";
import { call } from "../link/calls.js";
import { player } from "../link/session.js";
import { BOT_LEVELS } from "../names.js";
import { address, redirect, showAgain } from "../navigation.js";
import { startBotMatch } from "../screens/home.js";
import { waitAt } from "../waits/waits.js";
import { button } from "../widgets/buttons.js";
import { copyField } from "../widgets/copying.js";
import { lineForm } from "../widgets/forms.js";
import { t } from "../words.js";
import { seatList, setBots } from "./seat-list.js";
import { isAwaited, isHost, isInvited, isMember, sitDown, wantsSeatIn } from "./seating.js";
import { termsOf } from "./terms.js";

export class RoomSheet {
  #seats = el("div.seat-list");
  #inviting;
  #naming = lineForm(t("room.your_name"), "name", t("room.set_name"), nameGuest);
  #kept;

  /** `kept.isWatching` is set once an onlooker has chosen to watch. */
  constructor(room, kept) {
    const { code, clock } = room;
    const link = new URL(address("room", code), location.href).href;
    const invite = ({ invited }) => call("invite", { code, names: [invited] });
    this.#kept = kept;
    this.#inviting = lineForm(t("room.invite_name"), "invited", t("room.invite"), invite);
    const sheet = el(
      "section.sheet.room",
      el("h1", t("room.title", { code })),
      isMember(room) && copyField(t("room.invitation"), "invitation", link),
      el("p.faint", termsOf(room)),
      isMember(room) && clock.turn_days > 0 && el("p", t("days.seat_kept")),
      this.#seats,
      this.#inviting,
      this.#naming,
    );
    this.nodes = [sheet, signIn(room)];
    this.draw(room);
  }

  draw(room) {
    const seats = this.#seats;
    const hadFocus = seats.contains(document.activeElement);
    const facts = [{ ...room, offer: Boolean(room.offer) }, this.#kept.isWatching];
    refresh(seats, facts, () => this.#content(room));
    // The focused button is gone or disabled, so focus the first one that works.
    if (hadFocus && !seats.contains(document.activeElement))
      seats.querySelector(":scope > .row button:enabled")?.focus();
    this.#inviting.hidden = !(isMember(room) && isHost(room) && room.free_seats);
    this.#naming.hidden = !player()?.guest || room.rated || room.clock.turn_days > 0;
  }

  #content(room) {
    if (room.match_id) {
      const watch = { href: address("watch", room.match_id, room.code) };
      const link = el("a.button.primary", watch, icon("eye"), t("live.watch"));
      return [el("p", t("refusal.ROOM_PLAYING")), el("div.row", link)];
    }
    return [seatList(room), isMember(room) ? memberActions(room) : this.#onlookerActions(room)];
  }

  #onlookerActions(room) {
    const isHeld = isInvited(room) || isAwaited(room);
    const hasSeat = isHeld || room.free_seats > 0;
    const { isWatching } = this.#kept;
    const watch = () => {
      this.#kept.isWatching = true;
      this.draw(room);
    };
    const sit = { "data-key": "sit", disabled: !hasSeat };
    return [
      !hasSeat && el("p", t("refusal.ROOM_FULL")),
      isWatching && el("p", t("room.watching")),
      el(
        "div.row",
        button(".primary", t("room.sit"), () => sitDown(room), sit),
        !isWatching && button("", [icon("eye"), t("live.watch")], watch, { "data-key": "watch" }),
        isHeld && button("", t("decline"), () => leave(room), { "data-key": "decline" }),
      ),
    ];
  }
}

/** What a guest needs before a seat that is for an account. */
function signIn(room) {
  if (!player()?.guest || isMember(room)) return null;
  const why = t(room.clock.turn_days ? "days.accounts" : "room.rated_accounts");
  if (wantsSeatIn(room)) return accountNeeded(why, showAgain);
  if (!room.invited.length) return null;
  return el("div.account.narrow", el("p", t("room.if_invited")), signInForm(showAgain));
}

function memberActions(room) {
  const { code, members, bots, absent_ids, listed, offer } = room;
  const act = (look, key, action, disabled = false) =>
    button(look, t(key), action, { "data-key": key, disabled });
  const aside = room.clock.turn_days
    ? el("a.button", { href: address() }, t("mine.title"))
    : act("", "queue.play_bot", startBotMatch);
  const exit = act("", "room.leave", () => leave(room));
  const startsItself = listed || room.invited.length > 0 || room.clock.turn_days > 0;
  const state = offer ? "table.waiting" : startsItself ? "room.starts_itself" : "room.host_starts";
  if (!isHost(room)) return [el("p", t(state)), el("div.row", aside, exit)];
  const add = (level) =>
    button(".small", `+ ${t(`bot.${level}`)}`, () => setBots(room, [...bots, level]), {
      "data-key": level,
      disabled: room.free_seats < 1,
    });
  const cannotStart = members.length - absent_ids.length + bots.length < 2 || Boolean(offer);
  const player_ids = members.map(({ id }) => id).filter((id) => !absent_ids.includes(id));
  const startRoom = () => call("start_room", { code, player_ids });
  const start = act(".primary", "room.start", startRoom, cannotStart);
  const relist = () => call("set_listed", { code, listed: !listed });
  return [
    offer && el("p", t(state)),
    absent_ids.length > 0 && el("p.faint", t("room.absent_text")),
    room.invited.length + room.awaited.length > 0 && el("p.faint", t("room.held_text")),
    !room.rated && el("div.row", BOT_LEVELS.map(add)),
    el("div.row", start, aside, exit),
    !player().bot &&
      el(
        "div.row",
        el("p.faint.grow", t(listed ? "room.is_listed" : "room.is_unlisted")),
        button(".small", t(listed ? "room.unlist" : "room.list"), relist, { "data-key": "list" }),
      ),
  ];
}

function leave({ code }) {
  const wait = waitAt("room", code);
  if (wait) return wait.leave();
  depart(player(), "leave_room", { code });
  redirect("leaving");
}
