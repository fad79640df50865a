// The account screen: signing in and registering, or managing the account.

import { blockedSection } from "../account/blocked-section.js";
import { botSection } from "../account/bot-section.js";
import { formSection, newPasswordField, passwordField } from "../account/fields.js";
import { drawMailSection } from "../account/mail-section.js";
import { drawPushSection } from "../account/push-section.js";
import { showResetAddress } from "../account/secrets.js";
import { guestForm, registerForm, signInForm } from "../account/sign-in.js";
import { goBack } from "../account/way-back.js";
import { el, fill } from "../dom.js";
import { newId } from "../history-entries.js";
import { callAs, signOut } from "../link/calls.js";
import { player } from "../link/session.js";
import { playerName } from "../names.js";
import { address, go, showAgain } from "../navigation.js";
import { renewPush } from "../push/subscription.js";
import { onVisible } from "../visibility.js";
import { button } from "../widgets/buttons.js";
import { confirmed } from "../widgets/dialogs.js";
import { notify, report } from "../widgets/notices.js";
import { t } from "../words.js";

export function showAccount(screen) {
  const me = player();
  const title = me ? t("account.you_are", { name: playerName(me) }) : t("account.title");
  const forms =
    me && !me.guest
      ? accountForms(me, screen)
      : [signInForm, registerForm, guestForm].map((build) => build(goBack));
  const deletion = me?.guest && formSection("account.delete_guest", [], () => deleteGuest(me));
  const blocked = me && blockedSection(me, screen);
  fill(screen.page, el("div.account", el("h1", title), forms, deletion, blocked));
}

function accountForms(me, screen) {
  const limits = t("account.password_limits");
  const section = (key, fields, action) =>
    formSection(key, fields, (values) => action(me, values), limits);
  return [
    el(
      "div.row",
      el("a.button.primary", { href: address("player") }, t("profile.mine")),
      button("", t("account.sign_out"), () => leave(t("account.signed_out"))),
      button("", t("account.sign_out_everywhere"), () => signOutEverywhere(me)),
    ),
    deliverySections(me, screen),
    section("account.change_password", [passwordField(), newPasswordField()], changePassword),
    section("recovery.renew", passwordField(), renewRecoveryCode),
    botSection(me),
    section("account.delete", passwordField(), deleteAccount),
  ];
}

function deliverySections(me, { kept, signal }) {
  const [push, mail] = ["push", "mail"].map((way) => el(`section.sheet.${way}`, { hidden: true }));
  function show(delivery) {
    kept.delivery = delivery;
    drawPushSection(push, me, delivery, load);
    drawMailSection(mail, me, delivery, show);
  }
  const load = () => callAs(me, "delivery", {}, { signal }).then(show).catch(report);
  if (kept.delivery) show(kept.delivery);
  onVisible(load, signal); // The player may be back from confirming their address.
  load();
  return [push, mail];
}

async function renewRecoveryCode(me, values) {
  await callAs(me, "new_recovery_code", values);
  showAgain();
}

function leave(text) {
  signOut();
  notify(text);
  go();
}

async function signOutEverywhere(me) {
  await callAs(me, "sign_out_everywhere");
  leave(t("account.signed_out_everywhere"));
}

async function changePassword(me, values) {
  await callAs(me, "change_password", { ...values, request_id: newId() });
  showResetAddress();
  renewPush({ tokensEnded: true });
  notify(t("account.password_changed"));
  go();
}

async function deleteAccount(me, values) {
  const verb = t("account.delete");
  if (!(await confirmed(t("account.really_delete"), t("account.delete_text"), verb))) return;
  await callAs(me, "delete_account", values);
  leave(t("account.deleted"));
}

async function deleteGuest(me) {
  const [question, verb] = [t("account.really_delete_guest"), t("account.delete_guest")];
  if (!(await confirmed(question, t("account.delete_guest_text"), verb))) return;
  await callAs(me, "delete_account");
  leave(t("account.guest_deleted"));
}
