import { el } from "../dom.js";
import { Refusal } from "../link/requests.js";
import { t } from "../words.js";
import { oneAtATime } from "./buttons.js";
import { explain, serverMessage } from "./notices.js";

/** A form that shows its own errors. `limits` is added if the server gives no precise reason. */
export function form({ fields, submit, action, limits = "" }) {
  const fault = el("p.fault", { role: "alert" });
  const send = async () => {
    const empty = node.querySelector(":invalid");
    fault.textContent = empty ? t("invalid.empty", { field: empty.labels[0].textContent }) : "";
    if (empty) return empty.focus();
    try {
      await action(Object.fromEntries(new FormData(node)));
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason === "ALREADY_IN_MATCH") throw error;
      const isVague = ["TOO_LONG", "BAD_REQUEST"].includes(error.reason) && !serverMessage(error);
      fault.textContent = isVague ? `${explain(error)} ${limits}` : explain(error);
    }
  };
  // The browser's own check would speak the browser's language, not the page's.
  const attributes = { novalidate: true, onsubmit: oneAtATime(send) };
  const node = el("form", attributes, fields, el("button.button", submit), fault);
  // A secure context is one served over HTTPS or from loopback.
  if (!isSecureContext && node.querySelector("[type=password]"))
    node.prepend(el("p.unencrypted", t("account.unencrypted")));
  return node;
}

/** A form of one line, for a player's name. It is emptied once `send` has taken its values. */
export function lineForm(label, name, submit, send) {
  const action = async (values) => {
    await send(values);
    node.reset();
  };
  const fields = input(label, name, { autocomplete: "off" });
  const node = form({ fields, submit, action, limits: t("account.name_limits") });
  node.classList.add("line-form");
  return node;
}

/** Saves the values of the fields under `root`. Returns a function that restores them. */
export function saveFields(root) {
  const fields = () => [...root.querySelectorAll("form :is(input, select)")];
  const saved = fields().map(({ name, value, checked }) => ({ name, value, checked }));
  return () => {
    for (const [index, field] of fields().entries())
      if (field.name === saved[index]?.name) Object.assign(field, saved[index]);
  };
}

export function input(label, name, attributes = {}) {
  const usual = { name, required: true, autocapitalize: "off", spellcheck: "false" };
  return el("label.field", el("span", label), el("input", { ...usual, ...attributes }));
}

export function checkbox(label, name, checked, attributes = {}) {
  return el("label.check", el("input", { type: "checkbox", name, checked, ...attributes }), label);
}

/** A labelled drop-down list. `options` are pairs of a value and its label. */
export function select(label, name, options, chosen, attributes = {}) {
  const choices = options.map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text),
  );
  return el("label.field", el("span", label), el("select", { name, ...attributes }, choices));
}
