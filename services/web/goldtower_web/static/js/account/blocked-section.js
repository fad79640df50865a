// The players whom one has blocked. It is shown only if there are any.

import { el, fill } from "../dom.js";
import { callAs } from "../link/calls.js";
import { playerName } from "../names.js";
import { unblock } from "../players/manners.js";
import { button } from "../widgets/buttons.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";

export function blockedSection(me, { kept, signal }) {
  const list = el("ul.listing");
  const about = el("p.faint", t("manners.blocked_text"));
  const node = el("section.sheet.blocked", el("h2", t("manners.blocked")), about, list);
  function show(players) {
    kept.blocked = players;
    node.hidden = !players.length;
    fill(list, players.map(row));
  }
  const load = () => callAs(me, "blocked", {}, { signal }).then(show);
  const row = (other) =>
    el(
      "li",
      el("span.grow", playerName(other)),
      button(".small", t("manners.unblock"), () => unblock(other).then(load)),
    );
  show(kept.blocked ?? []);
  load().catch(report);
  return node;
}
