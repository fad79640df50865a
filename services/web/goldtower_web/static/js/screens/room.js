// A room's screen. Its address is the invitation, and opening it never takes a seat.

import { departed } from "../departures.js";
import { fill } from "../dom.js";
import { call } from "../link/calls.js";
import { player } from "../link/session.js";
import { openMatch } from "../live-match.js";
import { chime } from "../match/alerts.js";
import { address, redirect, showAgain } from "../navigation.js";
import { RoomSheet } from "../rooms/room-sheet.js";
import { isMember, sitDown, wantsSeatIn } from "../rooms/seating.js";
import { showWaitBar } from "../waits/bar.js";
import { waitAt, waitInRoom } from "../waits/waits.js";
import { report } from "../widgets/notices.js";

export async function showRoom(screen, typedCode = "") {
  const { page, signal, kept, isRedrawn } = screen;
  if (!isRedrawn) await departed();
  const known = waitAt("room", typedCode)?.state || (isRedrawn && kept.room);
  const room = known || (await call("room", { code: typedCode }, { signal }));
  signal.throwIfAborted();
  history.replaceState(history.state, "", address("room", room.code));
  showWaitBar();
  if (room.match_id) return goToMatch(room, signal, { orWatch: true });
  const sheet = new RoomSheet(room, kept);
  fill(page, sheet.nodes);
  if (wantsSeatIn(room) && player().guest) page.lastChild.scrollIntoView();
  else if (wantsSeatIn(room)) sitDown(room).catch(report);
  if (isMember(room) && !room.clock.turn_days)
    return waitInRoom(room).show((update) => sheet.draw(update), signal);
  await follow(room, sheet, screen);
}

/** Follows a room for as long as its screen is shown: as an onlooker, or over days. */
async function follow(room, sheet, { signal, kept }) {
  const look_on = !isMember(room);
  const onItem = (update) => {
    kept.room = update;
    if (look_on && isMember(update))
      showAgain(); // The seat may have been taken in another tab.
    else if (!update.match_id) sheet.draw(update);
  };
  await call("watch_room", { code: room.code, look_on }, { onItem, signal });
  if (kept.isWatching) chime();
  if (!(await goToMatch(kept.room, signal, { orWatch: kept.isWatching }))) sheet.draw(kept.room);
}

/** Opens the room's match for one of its players. Returns whether it left this screen. */
async function goToMatch({ match_id, code }, signal, { orWatch }) {
  const mine = await call("my_matches", {}, { signal });
  const isPlaying = mine.some((each) => each.match_id === match_id);
  if (isPlaying) openMatch(match_id);
  else if (orWatch) redirect("watch", match_id, code);
  return isPlaying || orWatch;
}
