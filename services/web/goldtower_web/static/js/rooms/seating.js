// The ways of taking a seat in a room. Each leads to the room's screen, or to its match.

import { departed } from "../departures.js";
import { newId } from "../history-entries.js";
import { call } from "../link/calls.js";
import { hasAccount, player } from "../link/session.js";
import { openMatch } from "../live-match.js";
import { go, isAt, redirect, showAgain } from "../navigation.js";
import { waitInRoom } from "../waits/waits.js";

const isAmong = (players) => players.some(({ id }) => id === player()?.id);

export const isMember = (room) => isAmong(room.members);
export const isAwaited = (room) => isAmong(room.awaited);
export const isInvited = (room) => isAmong(room.invited);
export const isHost = (room) => room.host_id === player()?.id;
export const hostOf = (room) => room.members.find(({ id }) => id === room.host_id);

let wanted = null; // The code of the room for which a guest is signing in.

export const wantsSeatIn = ({ code }) => wanted === code;

addEventListener("hashchange", () => {
  if (!isAt("room", wanted)) wanted = null;
});

/** Takes a seat. If that needs an account, the room's screen asks a guest for one first. */
export async function sitDown(room) {
  const { code, rated, clock } = room;
  if ((rated || clock.turn_days) && !hasAccount()) {
    wanted = code;
    return go("room", code);
  }
  wanted = null;
  await (isAwaited(room) ? askForRematch : joinRoom)(code);
}

export const joinRoom = (code) => enter("join_room", { code, ask_first: true });

export const askForRematch = (code) => enter("rematch", { code, ask_first: true });

export const openRoom = (terms) => enter("create_room", { request_id: newId(), ...terms });

async function enter(name, parameters) {
  await departed();
  const room = await call(name, parameters);
  if (room.match_id) return openMatch(room.match_id);
  if (!room.clock.turn_days) waitInRoom(room);
  if (isAt("room", room.code)) showAgain();
  else (isAt("new-room") ? redirect : go)("room", room.code);
}
