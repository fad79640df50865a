// Whether the tab is being looked at.

export function onVisible(listener, signal) {
  document.addEventListener("visibilitychange", () => document.hidden || listener(), { signal });
}

/** Resolves once the tab is being looked at, which may be now. */
export const visible = (signal) =>
  new Promise((resolve) => (document.hidden ? onVisible(resolve, signal) : resolve()));

export function onHidden(listener, signal) {
  document.addEventListener("visibilitychange", () => document.hidden && listener(), { signal });
}
