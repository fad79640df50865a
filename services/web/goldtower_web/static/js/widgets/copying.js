import { el } from "../dom.js";
import { t } from "../words.js";
import { button } from "./buttons.js";
import { input } from "./forms.js";
import { notify } from "./notices.js";

/** A text that cannot be edited, with a button that copies it. */
export function copyField(label, name, value) {
  const field = input(label, name, { value, readonly: true });
  async function copy() {
    field.control.select();
    try {
      await navigator.clipboard.writeText(value);
      notify(t("copy.done"));
    } catch {
      notify(t("copy.by_hand")); // Without HTTPS, a page has no clipboard.
    }
  }
  return el("div.copy-field", field, button("", t("copy.verb"), copy));
}
