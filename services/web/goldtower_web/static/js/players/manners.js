// Blocking and reporting a player. `where` is the `match_id` or the `room_code` they were met in.

import { el } from "../dom.js";
import { call } from "../link/calls.js";
import { playerName, seatNames } from "../names.js";
import { address } from "../navigation.js";
import { button, iconButton } from "../widgets/buttons.js";
import { openDialog } from "../widgets/dialogs.js";
import { notify } from "../widgets/notices.js";
import { t } from "../words.js";

/** The other people at a table, each as a `player` and their shown `name`. */
export function rivalsAt({ seats, game }) {
  const names = seatNames(seats);
  const isRival = ({ player, kind }, seat) => player && kind !== "deleted" && seat !== game.seat;
  return seats.flatMap((each, seat) =>
    isRival(each, seat) ? { player: each.player, name: names[seat] } : [],
  );
}

export function mannersButton(player, where = {}) {
  const name = playerName(player);
  const open = () => openManners([{ player, name }], where);
  return iconButton("dots", t("manners.about", { name }), open, {
    "data-key": `about-${player.id}`,
  });
}

export function playersButton(view) {
  const rivals = rivalsAt(view);
  const open = () => openManners(rivals, { match_id: view.match_id });
  return rivals.length > 0 && button(".small", t("manners.title"), open);
}

export async function unblock(player) {
  await call("unblock", { player_id: player.id });
  notify(t("manners.is_unblocked", { name: playerName(player) }));
}

async function block(player) {
  await call("block", { player_id: player.id, name: player.name });
  notify(t("manners.is_blocked", { name: playerName(player) }));
}

async function report(reason, player, where) {
  await call("report", { reason, player_id: player.id, ...where });
  notify(t("manners.reported"));
}

async function openManners(rivals, where) {
  const blockedIds = (await call("blocked")).map(({ id }) => id);
  const reasons = where.match_id ? ["name", "manners", "cheating"] : ["name"];
  const choice = (label, action) =>
    button(".small", label, () => action().then(() => dialog.close()));
  const section = ({ player, name }) =>
    el(
      "section.manners",
      el("h3", player.guest ? name : el("a", { href: address("player", player.id) }, name)),
      el(
        "div.row",
        blockedIds.includes(player.id)
          ? choice(t("manners.unblock"), () => unblock(player))
          : choice(t("manners.block"), () => block(player)),
        reasons.map((why) => choice(t(`manners.report_${why}`), () => report(why, player, where))),
      ),
    );
  const about = el("p.faint", t("manners.blocked_text"));
  const dialog = openDialog(t("manners.title"), rivals.map(section), about);
}
