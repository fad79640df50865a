// The account screen's mail address, and its switch for notices by mail.

import { el, refresh } from "../dom.js";
import { callAs } from "../link/calls.js";
import { player } from "../link/session.js";
import { button } from "../widgets/buttons.js";
import { checkbox, form, input } from "../widgets/forms.js";
import { notify } from "../widgets/notices.js";
import { language, t } from "../words.js";
import { passwordField } from "./fields.js";

/** Draws the section into `node`. `show` is given the delivery after each change. */
export function drawMailSection(node, me, delivery, show) {
  const { mail_offered, mail_address, mail_confirmed, mail_notices, pending_mail_address } =
    delivery;
  const change = async (name, parameters) =>
    show(await callAs(me, name, { ...parameters, language: language() }));
  node.hidden = !mail_offered;
  refresh(node, [mail_address, mail_confirmed, mail_notices, pending_mail_address], () => [
    el("h2", t("mail.title")),
    el("p.faint", t("mail.text")),
    mail_address && status(delivery, change),
    addressForm(delivery, change),
  ]);
}

function status({ mail_address, mail_confirmed, mail_notices, pending_mail_address }, change) {
  const toggle = () => change("set_mail_notices", { on: !mail_notices });
  const erase = async () => {
    await change("set_mail_address", { address: "" });
    notify(t("mail.erased"));
  };
  return [
    mail_confirmed && el("p", t("mail.confirmed", { address: mail_address })),
    pending_mail_address && el("p", t("mail.pending", { address: pending_mail_address })),
    mail_confirmed && el("p", t(mail_notices ? "mail.is_on" : "mail.is_off")),
    el(
      "div.row",
      mail_confirmed &&
        button("", t(mail_notices ? "mail.turn_off" : "mail.turn_on"), toggle, {
          "data-key": "mail",
        }),
      button("", t("mail.erase"), erase),
    ),
  ];
}

function addressForm({ mail_address, mail_confirmed, mail_notices, pending_mail_address }, change) {
  const typing = {
    value: pending_mail_address,
    inputmode: "email",
    autocomplete: "email",
  };
  const fields = [
    input(t(mail_confirmed ? "mail.new_address" : "mail.address"), "address", typing),
    passwordField(),
    checkbox(t("mail.notices"), "notices", mail_notices || !mail_address),
  ];
  async function action({ address, password, notices }) {
    await change("set_mail_address", { address, password, notices: Boolean(notices) });
    node.reset();
    notify(t("mail.sent"));
  }
  const submit = t(pending_mail_address ? "mail.send_again" : "mail.send");
  const node = form({ fields, submit, action, limits: t("mail.limits") });
  return node;
}

/** Has the account's mail written in the page's language. */
export async function updateMailLanguage() {
  const me = player();
  if (!me || me.guest) return;
  const { mail_address, mail_notices: on } = await callAs(me, "delivery");
  if (mail_address) await callAs(me, "set_mail_notices", { on, language: language() });
}
