// The bar under the header that lists the waits, but for the one whose screen is shown.

import { el, icon, refresh } from "../dom.js";
import { address } from "../navigation.js";
import { iconButton } from "../widgets/buttons.js";
import { explain } from "../widgets/notices.js";
import { t } from "../words.js";
import { allWaits } from "./waits.js";

export function showWaitBar() {
  const waits = allWaits().filter(({ isOnScreen }) => !isOnScreen);
  const facts = waits.map((wait) => [wait.terms, wait.name, status(wait)]);
  refresh(document.querySelector(".waits"), facts, () => waits.map(row));
}

function status(wait) {
  if (wait.failure) return explain(wait.failure);
  if (wait.offer) return t("table.waiting");
  return wait.state ? wait.status : "…";
}

function row(wait) {
  const { name, failure } = wait;
  const href = address(...wait.place);
  const label = failure ? t("inbox.dismiss") : t("wait.leave", { name });
  const close = () => (failure ? wait.end() : wait.leave());
  return el(
    "div.wait",
    { role: failure && "alert" },
    !failure && icon("die"),
    el("p.grow", el("a", { href, "data-key": href }, name), " ", status(wait)),
    iconButton("close", label, close, { "data-key": `close ${href}` }),
  );
}
