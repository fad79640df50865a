import { el } from "../dom.js";
import { t } from "../words.js";
import { button, iconButton } from "./buttons.js";

export function openDialog(title, ...content) {
  const close = iconButton("close", t("close"), () => dialog.close());
  const dialog = el(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    el("div.dialog-title", el("h2", title), close),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("hashchange", () => dialog.close(), { once: true });
  return dialog;
}

export function confirmed(question, consequence, verb) {
  const no = button("", t("cancel"), () => dialog.close(), { autofocus: true });
  const yes = button(".danger", verb, () => dialog.close("yes"));
  const dialog = openDialog(question, el("p", consequence), el("div.row", no, yes));
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
