// The account screen's switch for push messages in this browser.

import { el, fill } from "../dom.js";
import { canPush, needsHomeScreen } from "../push/browser.js";
import { isPushOn, turnPushOff, turnPushOn } from "../push/subscription.js";
import { button } from "../widgets/buttons.js";
import { report } from "../widgets/notices.js";
import { endPushOffer } from "../widgets/push-offer.js";
import { t } from "../words.js";

/** Draws the section into `node`. `reload` asks the server for the delivery, and draws again. */
export function drawPushSection(node, me, delivery, reload) {
  const draw = (...content) =>
    fill(node, el("h2", t("push.title")), el("p.faint", t("push.text")), content);
  const toggle = async (isOn) => {
    endPushOffer(me);
    await (isOn ? turnPushOff() : turnPushOn(me, delivery.push_key)).catch(report);
    await reload();
  };
  const control = (isOn) => [
    el("p", { role: "status" }, t(isOn ? "push.is_on" : "push.is_off")),
    button("", t(isOn ? "push.turn_off" : "push.turn_on"), () => toggle(isOn), {
      "data-key": "push",
    }),
  ];
  node.hidden = !delivery.push_key;
  if (canPush()) isPushOn(delivery).then((isOn) => draw(control(isOn)));
  else draw(el("p", t(needsHomeScreen() ? "push.home_screen" : "push.unsupported")));
}
