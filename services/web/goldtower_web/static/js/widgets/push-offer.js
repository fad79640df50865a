// The offer of push messages to a player who has a match over days. Once answered, it is gone.

import { el, fill } from "../dom.js";
import { callAs } from "../link/calls.js";
import { address } from "../navigation.js";
import { canPush, needsHomeScreen } from "../push/browser.js";
import { hasAskedForPush } from "../push/subscription.js";
import { readStored, writeStored } from "../storage.js";
import { t } from "../words.js";
import { button } from "./buttons.js";
import { report } from "./notices.js";

export const endPushOffer = (me) => writeStored("push_offered_to", me.id);

export function pushOffer(me, signal) {
  const node = el("div.row");
  const isAnswered = hasAskedForPush() || readStored("push_offered_to") === me.id;
  if (isAnswered || !(canPush() || needsHomeScreen())) return node;
  const answer = () => {
    endPushOffer(me);
    fill(node);
  };
  const offer = () => [
    el("p.faint", t("push.offer")),
    el(
      "a.button.small",
      { href: address("account"), onclick: () => endPushOffer(me) },
      t("push.set_up"),
    ),
    button(".small.quiet", t("push.no_thanks"), answer),
  ];
  callAs(me, "delivery", {}, { signal })
    .then(({ push_key }) => push_key && fill(node, offer()))
    .catch(report);
  return node;
}
