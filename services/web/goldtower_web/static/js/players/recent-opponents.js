// The accounts that the player has played lately. It is shown only if there are any.

import { el, refresh } from "../dom.js";
import { callAs } from "../link/calls.js";
import { playerName } from "../names.js";
import { address } from "../navigation.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";
import { challengeButton } from "./challenge.js";

export function recentOpponents(me, kept, signal, most = Infinity) {
  const list = el("ul.listing");
  const node = el("div.recent-opponents", el("h3", t("challenge.recent")), list);
  function show(opponents) {
    kept.opponents = opponents;
    node.hidden = !opponents.length;
    refresh(list, opponents, () => opponents.slice(0, most).map(row));
  }
  show(kept.opponents ?? []);
  callAs(me, "recent_opponents", {}, { signal }).then(show).catch(report);
  return node;
}

function row({ player, rating }) {
  return el(
    "li",
    el("a.grow", { href: address("player", player.id) }, playerName(player)),
    rating && el("span.faint", rating.value),
    challengeButton(player, ".small"),
  );
}
