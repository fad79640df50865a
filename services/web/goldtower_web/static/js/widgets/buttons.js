import { el, icon } from "../dom.js";
import { report } from "./notices.js";

/** Wraps an action as a handler that ignores events while it runs, and reports a refusal. */
export function oneAtATime(action) {
  return async (event) => {
    const control = event.currentTarget;
    event.preventDefault();
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      report(error);
    } finally {
      control.ariaBusy = null;
    }
  };
}

/** A button that runs `action`. `look` is a list of classes, such as ".primary". */
export function button(look, label, action, attributes = {}) {
  const onclick = oneAtATime(action);
  return el(`button.button${look}`, { type: "button", onclick, ...attributes }, label);
}

export function iconButton(name, label, action, attributes = {}) {
  return button(".round", icon(name), action, { "aria-label": label, title: label, ...attributes });
}
