// The links in a mail that confirm an address, and that stop the mail. They need no session.

import { el, fill } from "../dom.js";
import { request } from "../link/requests.js";
import { address, redirect } from "../navigation.js";
import { t } from "../words.js";

export const showConfirm = (screen, token) =>
  follow(screen, "confirm", "confirm_mail_address", token);

export const showUnsubscribe = (screen, token) =>
  follow(screen, "unsubscribe", "unsubscribe_from_mail", token);

async function follow({ page, signal, kept }, name, call, token) {
  if (token) {
    await request(call, { token }, { signal }).finally(() => {
      if (!signal.aborted) history.replaceState(history.state, "", address(name));
    });
    kept.isDone = true;
  }
  if (!kept.isDone) return redirect("account");
  const ways = el(
    "div.row",
    el("a.button.primary", { href: address() }, t("go_home")),
    el("a.button", { href: address("account") }, t("mail.settings")),
  );
  fill(page, el("section.sheet.centred", el("h1.plain", t(`mail.after_${name}`)), ways));
}
