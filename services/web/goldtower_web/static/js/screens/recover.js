// Getting back into an account whose password is forgotten: by its recovery code, or by mail.

import { formSection, nameField, newPasswordField } from "../account/fields.js";
import { showResetAddress } from "../account/secrets.js";
import { signInBy } from "../account/sign-in.js";
import { el, fill } from "../dom.js";
import { newId } from "../history-entries.js";
import { request } from "../link/requests.js";
import { redirect } from "../navigation.js";
import { renewPush } from "../push/subscription.js";
import { input } from "../widgets/forms.js";
import { t } from "../words.js";

export function showRecover({ page }) {
  const code = input(t("recovery.code"), "recovery_code", { autocomplete: "off" });
  const byCode = formSection(
    "recovery.by_code",
    [nameField(), code, newPasswordField()],
    (values) => recover("recover_account", values),
    t("account.password_limits"),
  );
  const sent = el("p", { role: "status" });
  async function askForMail(values) {
    fill(sent);
    await request("request_password_reset", values);
    fill(sent, t("recovery.mailed"));
  }
  const who = input(t("recovery.name_or_address"), "name_or_address", { autocomplete: "username" });
  const byMail = formSection("recovery.by_mail", who, askForMail, "", sent);
  fill(page, el("div.account.narrow", el("h1", t("recovery.forgotten")), byCode, byMail));
}

export const showReset = ({ page }, token) =>
  showLinkForm(page, token, t("recovery.forgotten"), "recovery.reset");

export const showUndo = ({ page }, token) =>
  showLinkForm(page, token, t("recovery.undo_title"), "recovery.undo");

function showLinkForm(page, token, title, formKey) {
  const section = formSection(
    formKey,
    newPasswordField(),
    (values) => recover("reset_password", { ...values, token }),
    t("account.password_limits"),
  );
  fill(page, el("div.account.narrow", el("h1", title), section));
}

/** The request id lets the call be sent again after a lost reply, though its proof works once. */
function recover(name, values) {
  return signInBy(name, { ...values, request_id: newId() }, t("account.sign_in"), () => {
    renewPush({ tokensEnded: true });
    redirect(); // Which also takes a link's token out of the history.
    showResetAddress();
  });
}
