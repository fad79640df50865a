// A tournament's screen. Its address is the link to share, and opening it enters nobody.

import { accountNeeded } from "../account/sign-in.js";
import { el, fill } from "../dom.js";
import { call } from "../link/calls.js";
import { address, isAt, showAgain } from "../navigation.js";
import { TournamentActions } from "../tournaments/actions.js";
import { entrantsOf } from "../tournaments/entrants.js";
import { closeNotices } from "../tournaments/notices.js";
import { Overview } from "../tournaments/overview.js";
import { Rounds } from "../tournaments/rounds.js";
import { Standings } from "../tournaments/standings.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";

export async function showTournament({ page, signal, kept, isRedrawn }, tournament_id) {
  const signIn = el("div");
  const actions = new TournamentActions(kept, show, askForAccount);
  let parts = null;

  function show(tournament) {
    Object.assign(kept, { tournament, receivedAt: performance.now() });
    draw();
  }

  function draw() {
    if (signal.aborted) return;
    if (!parts) layOut();
    const entrants = entrantsOf(kept.tournament);
    for (const part of parts) part.draw(kept.tournament, entrants);
  }

  function layOut() {
    const { id } = kept.tournament;
    history.replaceState(history.state, "", address("tournament", id));
    const [overview, standings] = [
      new Overview(kept, actions, signal),
      new Standings(kept, actions, draw),
    ];
    const rounds = new Rounds(kept, draw);
    parts = [overview, standings, rounds];
    fill(page, el("div.tournament", overview.node, signIn, standings.node, rounds.node));
    if (isRedrawn && kept.needsAccount) drawSignIn();
    closeNotices(id, ["tournament-soon", "tournament-ended"], signal);
  }

  function drawSignIn() {
    const { id, clock } = kept.tournament;
    async function join() {
      kept.needsAccount = false;
      await call("join_tournament", { tournament_id: id }).catch(report);
      if (isAt("tournament", id)) showAgain();
    }
    fill(signIn, accountNeeded(t(clock.turn_days ? "days.accounts" : "room.rated_accounts"), join));
  }

  function askForAccount() {
    kept.needsAccount = true;
    drawSignIn();
    signIn.scrollIntoView();
    signIn.querySelector("input").focus({ preventScroll: true });
  }

  if (kept.tournament) draw();
  await call("watch_tournament", { tournament_id }, { onItem: show, signal });
}
