// JSON values in the browser's storage. One that localStorage refuses is kept in this tab's memory.

const PREFIX = "goldtower.";
const unsaved = new Map();

export function readStored(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function writeStored(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}

/** A value that belongs to this tab alone, and outlives a reload. */
export function readForTab(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function writeForTab(name, value) {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // The tab then starts afresh after a reload.
  }
}

export function onChangeInAnotherTab(name, react, signal) {
  const receive = ({ key, newValue }) => {
    if (key === PREFIX + name || key === null) react(JSON.parse(newValue));
  };
  addEventListener("storage", receive, { signal });
}
