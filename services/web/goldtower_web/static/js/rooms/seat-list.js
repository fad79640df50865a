// A room's seats, and what its host can do with each.

import { el, icon } from "../dom.js";
import { call } from "../link/calls.js";
import { player } from "../link/session.js";
import { botName, playerNames } from "../names.js";
import { mannersButton } from "../players/manners.js";
import { iconButton } from "../widgets/buttons.js";
import { confirmed } from "../widgets/dialogs.js";
import { notify } from "../widgets/notices.js";
import { t } from "../words.js";
import { isHost } from "./seating.js";
import { ratedName } from "./terms.js";

export const setBots = ({ code }, bots) => call("set_bots", { code, bots });

export function seatList(room) {
  const { members, invited, awaited, declined } = room;
  const everyone = [...members, ...invited, ...awaited, ...declined];
  const names = playerNames(everyone);
  const nameOf = (each) => names[everyone.indexOf(each)];
  const listOf = (players) => ({ names: players.map(nameOf).join(t("comma")) });
  const free = Array.from({ length: room.free_seats }, () => el("li.vacant", t("room.vacant")));
  return [
    el(
      "ul.listing",
      members.map((each) => memberRow(room, each, nameOf(each))),
      invited.map((each) => heldRow(room, each, nameOf(each), t("room.invited"))),
      awaited.map((each) => heldRow(room, each, nameOf(each), t("room.held"))),
      room.bots.map((level, index) => botRow(room, level, index)),
      free,
    ),
    awaited.length > 0 && el("p.faint", t("awaited", listOf(awaited))),
    declined.length > 0 && el("p.declined", t("room.declined", listOf(declined))),
  ];
}

function memberRow(room, member, name) {
  const { code, absent_ids, host_id } = room;
  const isOwn = member.id === player()?.id;
  async function remove() {
    const question = t("room.remove_member", { name });
    if (await confirmed(question, t("room.remove_text"), t("room.remove_verb")))
      await call("remove_member", { code, player_id: member.id });
  }
  const key = { "data-key": `remove-${member.id}` };
  return el(
    "li",
    icon("person"),
    el(
      "div.grow.row",
      el("span", ratedName(room, member, name)),
      isOwn && el("span.tag", t("you")),
      member.id === host_id && el("span.tag", t("room.host")),
      absent_ids.includes(member.id) && el("span.tag.warning", t("room.absent")),
    ),
    !isOwn && mannersButton(member, { room_code: code }),
    !isOwn && isHost(room) && iconButton("close", t("room.remove_member", { name }), remove, key),
  );
}

function heldRow(room, other, name, tag) {
  async function withdraw() {
    const after = await call("withdraw_invitation", { code: room.code, player_id: other.id });
    if (after.members.some(({ id }) => id === other.id)) notify(t("room.accepted_first", { name }));
  }
  const key = { "data-key": `withdraw-${other.id}` };
  return el(
    "li.held",
    icon("person"),
    el("div.grow.row", el("span", ratedName(room, other, name)), el("span.tag", tag)),
    isHost(room) && iconButton("close", t("room.withdraw", { name }), withdraw, key),
  );
}

function botRow(room, level, index) {
  const remove = () => setBots(room, room.bots.toSpliced(index, 1));
  const removal = iconButton("close", t("room.remove"), remove, { "data-key": `bot-${index}` });
  return el("li", icon("bot"), el("span.grow", botName(level)), isHost(room) && removal);
}
