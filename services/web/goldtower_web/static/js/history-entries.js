// What the page keeps for each entry of the tab's history, so that Back finds a screen as it was.

const MAX_ENTRIES = 20; // A replay keeps all its frames.

const entries = new Map();

history.scrollRestoration = "manual"; // The browser would scroll before the screen is drawn.

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

class HistoryEntry {
  kept = {}; // For its screen: what it has loaded, and how far the player has got.
  #scroll = 0;
  #link = null;

  constructor(id) {
    this.id = id;
  }

  savePlace() {
    this.#scroll = scrollY;
    this.#link = document.querySelector("main a:focus")?.href;
  }

  /** Restores the scroll and the focus, a frame later: by then the screen has drawn its kept data. */
  restorePlace(signal) {
    scrollTo(0, 0);
    if (!this.#scroll && !this.#link) return;
    requestAnimationFrame(() => {
      if (signal.aborted) return;
      const links = [...document.querySelectorAll("main a")];
      links.find(({ href }) => href === this.#link)?.focus({ preventScroll: true });
      scrollTo(0, this.#scroll);
    });
  }
}

/** The entry that the tab is at. Its `id` stays the same across a reload. */
export function currentEntry() {
  const id = history.state?.id ?? newId();
  const entry = entries.get(id) ?? new HistoryEntry(id);
  history.replaceState({ id }, "");
  entries.delete(id);
  entries.set(id, entry);
  if (entries.size > MAX_ENTRIES) entries.delete(entries.keys().next().value);
  return entry;
}

/** Forgets all other entries, so that one player's data is not shown to the next. */
export function forgetEntries() {
  for (const id of entries.keys()) if (id !== history.state?.id) entries.delete(id);
}
