// Calls that need a player. Each is made for one player, and never runs as another.

import { followOtherTabs, request } from "./requests.js";
import {
  hasAccount,
  player,
  rememberSessionEnd,
  saveSession,
  session,
  sessionEnd,
  shownPlayer,
} from "./session.js";
import { reconnect } from "./socket.js";

const OTHER_TAB_MS = 1000; // Time for another tab that replaced the session to store the new one.
const ENDS_SESSION = [
  "register",
  "change_password",
  "sign_out_everywhere",
  "delete_account",
  "become_bot",
  "new_bot_token",
];

let becomingGuest = null;
let endingSession = null;

/** Makes a call as the player whom the tab shows, or as a new guest if there is none. */
export async function call(name, parameters, options) {
  options?.signal?.throwIfAborted();
  const caller = await ensurePlayer();
  try {
    return await callAs(caller, name, parameters, options);
  } catch (error) {
    if (!hasLapsed(caller, error) || sessionEnd() || hasAccount()) throw error;
    return callAs(await ensurePlayer(), name, parameters, options);
  }
}

/** Makes a call as `caller`. If their session has ended and no tab has a newer one, it signs out. */
export async function callAs(caller, name, parameters, options) {
  const answer = request(name, parameters, { ...options, playerId: caller.id });
  if (ENDS_SESSION.includes(name)) endingSession = answer;
  try {
    return await answer;
  } catch (error) {
    if (error.reason !== "NOT_SIGNED_IN") throw error;
    await Promise.allSettled([endingSession, pause(OTHER_TAB_MS)]);
    followOtherTabs();
    if (player()?.id !== caller.id) throw error;
    if (session().access_token !== error.token) return callAs(caller, name, parameters, options);
    if (!hasLapsed(caller, error)) rememberSessionEnd(error.details.cause);
    signOut();
    throw error;
  }
}

/** Whether a guest's tokens have simply expired. They cannot sign in, so they become a new guest. */
const hasLapsed = (caller, { reason, details }) =>
  caller.guest && reason === "NOT_SIGNED_IN" && !details.cause;

export async function verifySession() {
  if (player()) await callAs(player(), "live_match");
}

export async function ensurePlayer() {
  const known = shownPlayer() ?? player();
  if (known) return known;
  becomingGuest ??= request("sign_in_as_guest").finally(() => {
    becomingGuest = null;
  });
  return becomingGuest;
}

export function signOut() {
  reconnect();
  saveSession(null);
}

/** A handler for `.catch` that turns these refusals into null, and rethrows any other error. */
export function tolerate(...reasons) {
  return (error) => {
    if (reasons.includes(error.reason)) return null;
    throw error;
  };
}

/** Whether the same call may succeed a moment later. */
export const isTransient = ({ reason }) => ["LIMIT_REACHED", "SERVER_FAULT"].includes(reason);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
