// Taking the player to a live match with people, from whichever screen they are on.

import { onInboxChange, openNotices } from "./inbox.js";
import { callAs } from "./link/calls.js";
import { player } from "./link/session.js";
import { chime } from "./match/alerts.js";
import { currentParts, go, isAt, redirect } from "./navigation.js";
import { alertInTitle } from "./title.js";
import { visible } from "./visibility.js";
import { report } from "./widgets/notices.js";

const WAITING_SCREENS = ["queue", "room", "leaving"]; // Back should not lead to these again.

/** The id of the live match that the player has, unless it is against bots alone. */
export async function matchWithPeople(me) {
  const isIt = ({ match_id, mode, clock }) => match_id && mode !== "bots" && !clock?.turn_days;
  return (await callAs(me, "my_matches")).find(isIt)?.match_id;
}

export function openMatch(matchId, { inPlace = WAITING_SCREENS.includes(currentParts()[0]) } = {}) {
  if (isAt("match", matchId)) return;
  chime();
  (inPlace ? redirect : go)("match", matchId);
}

/** Opens a live match that this tab did not wait for. A hidden tab only calls the player. */
export function openMatchesThatBegin() {
  let known = [];
  onInboxChange(() => {
    const begun = begunMatches();
    const fresh = begun.filter((id) => !known.includes(id) && !isAt("match", id));
    known = begun;
    if (!begun.length) alertInTitle("inbox.title_began", false);
    // A bot account's matches are played by its program.
    if (fresh.length && !player()?.bot) openIfLive(fresh).catch(report);
  });
}

const begunMatches = () =>
  openNotices()
    .filter(({ kind }) => kind === "match-began")
    .map(({ match_id }) => match_id);

async function openIfLive(matchIds) {
  const matchId = await callAs(player(), "live_match");
  if (!matchIds.includes(matchId) || isAt("match", matchId)) return;
  if (document.hidden) {
    chime();
    alertInTitle("inbox.title_began", true);
    await visible();
    alertInTitle("inbox.title_began", false);
  }
  if (begunMatches().includes(matchId)) openMatch(matchId);
}
