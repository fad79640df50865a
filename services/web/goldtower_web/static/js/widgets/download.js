import { el } from "../dom.js";

/** Has the browser save a text as a file, in UTF-8. */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
