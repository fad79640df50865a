// Building elements. A string always becomes a text node, so nobody's name can become markup.

const SVG = "http://www.w3.org/2000/svg";
const ISOLATED = /\u2068(.*?)\u2069/;

/** Marks text so that its direction cannot reorder its neighbours. It is drawn as a <bdi>. */
export const isolate = (text) => `\u2068${text}\u2069`;

/** Builds an element: `el("p.note", {onclick}, "text", [child, null])`. Attributes are optional. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return populate(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return populate(document.createElementNS(SVG, tag), classes, rest);
}

export function icon(name) {
  return svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `#${name}` }));
}

/** Replaces the children. Focus returns to the new element with the same `data-key`. */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...present(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

const lastFacts = new WeakMap();

/** Fills `parent` only if `facts` have changed, so that animations and clicks are not cut short. */
export function refresh(parent, facts, build) {
  const stamp = JSON.stringify(facts);
  if (lastFacts.get(parent) === stamp) return;
  lastFacts.set(parent, stamp);
  fill(parent, build());
}

function populate(node, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else if (isPresent(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(rest));
  return node;
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;
const present = (children) => children.flat(Infinity).filter(isPresent).flatMap(withIsolates);

function withIsolates(child) {
  if (typeof child !== "string") return child;
  return child.split(ISOLATED).map((part, index) => (index % 2 ? el("bdi", part) : part));
}
