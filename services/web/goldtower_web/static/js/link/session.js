// Who is signed in. All of a browser's tabs are the same player.

import { readStored, writeStored } from "../storage.js";

const listeners = [];
let announced = player();

export function session() {
  return readStored("session");
}

export function player() {
  return session()?.player ?? null;
}

export const hasAccount = () => player()?.guest === false;

/** The player whom this tab shows. Another tab may have stored someone else a moment ago. */
export const shownPlayer = () => announced;

export function saveSession(fresh) {
  if (fresh && !fresh.player.guest) forgetSessionEnd();
  writeStored("session", fresh);
  announcePlayer({ inAnotherTab: false });
}

/** Why the server ended the session, as `{cause}`, until the player dismisses it or signs in. */
export const sessionEnd = () => readStored("session_end");

export const rememberSessionEnd = (cause) => writeStored("session_end", { cause });

export const forgetSessionEnd = () => writeStored("session_end", null);

export function onPlayerChange(listener) {
  listeners.push(listener);
}

export function announcePlayer({ inAnotherTab }) {
  const before = announced;
  announced = player();
  if (JSON.stringify(announced) === JSON.stringify(before)) return;
  for (const listener of listeners) listener({ before, inAnotherTab });
}
