// Where signing in on the account screen leads: back to the match, room or tournament.

import { currentParts, go } from "../navigation.js";
import { readForTab, writeForTab } from "../storage.js";

export function noteWayBack() {
  const [screen, id, code] = currentParts();
  if (["account", "recover"].includes(screen)) return;
  // A match's link shows it to a stranger as a spectator, and must then show it to its player.
  const isMatch = screen === "match" || (screen === "watch" && !code);
  const isKept = ["watch", "replay", "room", "tournament"].includes(screen);
  writeForTab("way_back", isMatch && id ? ["match", id] : isKept ? currentParts() : []);
}

export const goBack = () => go(...(readForTab("way_back") ?? []));
