// Ignores a double click's second click and a held Enter, which would hit the next button to appear.

const DOUBLE_TAP_MS = 350;

export function ignoreDoubleClicks() {
  let lastTap = -Infinity;
  const swallow = (event) => {
    if (!event.target.closest("button, a") || event.target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onClick = (event) => {
    const isTap = event.pointerType === "touch" && !event.target.closest("[data-repeats]");
    if (event.detail > 1 || (isTap && event.timeStamp - lastTap < DOUBLE_TAP_MS)) swallow(event);
    if (isTap) lastTap = event.timeStamp;
  };
  addEventListener("click", onClick, true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && swallow(event),
    true,
  );
}
