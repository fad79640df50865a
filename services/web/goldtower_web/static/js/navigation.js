// Addresses. They live after the "#", so a room's code never reaches a server's log.

// What a chat or a mail program may take into a link from the sentence around it.
const TRAILING_PUNCTUATION = /[\s.,;:!?>)\]"'`”’。、）」』】！？]{1,8}$/;

export const address = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export function currentParts() {
  try {
    const parts = location.hash.slice(2).replace(/\/$/, "").split("/").map(decodeURIComponent);
    return parts.with(-1, parts.at(-1).replace(TRAILING_PUNCTUATION, ""));
  } catch {
    return [location.hash];
  }
}

export const isAt = (...parts) => location.hash === address(...parts);

export function go(...parts) {
  if (isAt(...parts)) showAgain();
  else location.hash = address(...parts);
}

/** Goes to an address in place of this one, so that Back does not rejoin a queue or a room. */
export function redirect(...parts) {
  replaceAndShow(address(...parts));
}

export function showAgain() {
  replaceAndShow(location.href);
}

/** Makes a link to the current address show its screen again, which a browser would not do. */
export function followLinksToHere() {
  addEventListener("click", (event) => {
    const isForNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (isForNewTab || event.target.closest("a")?.href !== location.href) return;
    event.preventDefault();
    showAgain();
  });
}

function replaceAndShow(url) {
  history.replaceState(null, "", url);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
