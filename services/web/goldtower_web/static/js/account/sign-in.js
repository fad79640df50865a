// Signing in and registering, on the account screen or wherever an account is needed.
// Each form calls its `carryOn` once the player has changed.

import { el } from "../dom.js";
import { call } from "../link/calls.js";
import { request } from "../link/requests.js";
import { forgetSessionEnd, player } from "../link/session.js";
import { playerName } from "../names.js";
import { address } from "../navigation.js";
import { confirmed } from "../widgets/dialogs.js";
import { notify, report } from "../widgets/notices.js";
import { t } from "../words.js";
import { formSection, nameField, passwordField } from "./fields.js";

const bothLimits = () => `${t("account.name_limits")} ${t("account.password_limits")}`;

export function signInForm(carryOn) {
  const action = (values) => signInBy("sign_in", values, t("account.sign_in"), carryOn);
  const forgotten = el("a", { href: address("recover") }, t("recovery.forgotten"));
  const fields = [nameField(), passwordField()];
  return formSection("account.sign_in", fields, action, bothLimits(), forgotten);
}

export function registerForm(carryOn) {
  const action = async (values) => finish(await call("register", values), carryOn);
  const fields = [nameField(), passwordField("new-password")];
  return formSection("account.register", fields, action, bothLimits());
}

/** Gives a guest a name. They stay the same player, with their seats and their matches. */
export const nameGuest = (values) =>
  player()?.guest ? call("rename_guest", values) : request("sign_in_as_guest", values);

export function guestForm(carryOn) {
  const action = async (values) => finish(await nameGuest(values), carryOn);
  return formSection("account.guest", nameField(), action, t("account.name_limits"));
}

/** Asks a guest for an account, in the place where they found that they need one. */
export function accountNeeded(why, carryOn) {
  const title = el("h1.plain", why);
  return el("div.account.narrow", title, registerForm(carryOn), signInForm(carryOn));
}

/** Makes a call that signs in as another player. A guest with matches is asked first. */
export async function signInBy(name, parameters, verb, carryOn) {
  if (await mayLeaveGuest(verb)) await finish(await request(name, parameters), carryOn);
}

/** Confirms leaving a guest who has matches, since nobody can sign in as a guest again. */
async function mayLeaveGuest(verb) {
  if (!player()?.guest) return true;
  const hasMatches = (await call("live_match")) || (await call("history", { size: 1 })).matches[0];
  const consequence = t("account.leave_guest_text", { name: playerName(player()) });
  return !hasMatches || confirmed(t("account.leave_guest"), consequence, verb);
}

async function finish(me, carryOn) {
  forgetSessionEnd();
  notify(t("account.you_are", { name: playerName(me) }));
  try {
    await carryOn();
  } catch (error) {
    report(error); // Not in the form, which has done its part and may be gone.
  }
}
