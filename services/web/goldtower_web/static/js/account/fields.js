// The parts that the forms about an account share.

import { el } from "../dom.js";
import { form, input } from "../widgets/forms.js";
import { t } from "../words.js";

export const nameField = () => input(t("account.name"), "name", { autocomplete: "username" });

export const passwordField = (autocomplete = "current-password") =>
  input(t("account.password"), "password", { type: "password", autocomplete });

export const newPasswordField = () =>
  input(t("account.new_password"), "new_password", {
    type: "password",
    autocomplete: "new-password",
  });

/** A sheet with one form. `key` names its title, which is also its button, and `${key}_text`. */
export function formSection(key, fields, action, limits, ...below) {
  const [submit, about] = [t(key), el("p.faint", t(`${key}_text`))];
  const node = form({ fields, submit, action, limits });
  return el("section.sheet", el("h2", submit), about, node, below);
}
