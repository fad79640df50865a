// Shows the screen that the address names. Its `signal` ends whatever the screen has begun.

import { accountNeeded, signInForm } from "./account/sign-in.js";
import { el, fill } from "./dom.js";
import { currentEntry } from "./history-entries.js";
import { Refusal } from "./link/requests.js";
import { player } from "./link/session.js";
import { address, currentParts, redirect, showAgain } from "./navigation.js";
import { showAccount } from "./screens/account.js";
import { showHome } from "./screens/home.js";
import { showLeaving } from "./screens/leaving.js";
import { showLeaderboard, showLiveMatches } from "./screens/lists.js";
import { showConfirm, showUnsubscribe } from "./screens/mail-links.js";
import { showMatch, showSpectating } from "./screens/match.js";
import { showMistake } from "./screens/mistake.js";
import { showNewRoom } from "./screens/new-room.js";
import { showNewTournament } from "./screens/new-tournament.js";
import { showProfile } from "./screens/profile.js";
import { showQueue } from "./screens/queue.js";
import { showRecover, showReset, showUndo } from "./screens/recover.js";
import { showReplay } from "./screens/replay.js";
import { showReview } from "./screens/review.js";
import { showRoom } from "./screens/room.js";
import { showTournament } from "./screens/tournament.js";
import { showTournaments } from "./screens/tournaments.js";
import { showInTitle } from "./title.js";
import { saveFields } from "./widgets/forms.js";
import { explain, notify } from "./widgets/notices.js";
import { t } from "./words.js";

const ID = /^[\w-]{1,64}$/;
const OPTIONAL_ID = /^[\w-]{0,64}$/;
const TOKEN = /^[\w.-]{1,600}$/;
const OPTIONAL_TOKEN = /^[\w.-]{0,600}$/;
const OPTIONAL_CODE = /^\P{C}{0,32}$/u; // As it was typed: the server reads it.

/** Maps an address's first part to its screen, and a pattern for each further part. */
const SCREENS = new Map([
  ["", [showHome]],
  ["account", [showAccount]],
  ["confirm", [showConfirm, OPTIONAL_TOKEN]],
  ["leaderboard", [showLeaderboard, /^(bots)?$/]],
  ["leaving", [showLeaving]],
  ["live", [showLiveMatches]],
  ["match", [showMatch, ID]],
  ["mistake", [showMistake, ID, /^\d{1,6}$/, /^(better)?$/]],
  ["new-room", [showNewRoom]],
  ["new-tournament", [showNewTournament]],
  ["player", [showProfile, OPTIONAL_ID]],
  ["queue", [showQueue, /^(casual|ranked)?$/, /^[2-4]?$/]],
  ["recover", [showRecover]],
  ["replay", [showReplay, ID, /^(end)?$/]],
  ["reset", [showReset, TOKEN]],
  ["review", [showReview, ID, /^\d{0,6}$/]],
  ["room", [showRoom, OPTIONAL_CODE]],
  ["tournament", [showTournament, ID]],
  ["tournaments", [showTournaments]],
  ["undo", [showUndo, TOKEN]],
  ["unsubscribe", [showUnsubscribe, OPTIONAL_TOKEN]],
  ["watch", [showSpectating, ID, OPTIONAL_CODE]],
]);

const main = () => document.querySelector("main");

let shown = null;

/** Shows the same screen in a new language, from what it has kept. */
export function redraw() {
  const restoreFields = saveFields(main());
  route({ isRedrawn: true });
  restoreFields();
}

export async function route({ isRedrawn = false } = {}) {
  const isArrival = shown === null;
  const earlierRefusal = isRedrawn && shown.refusal;
  shown?.entry.savePlace();
  shown?.ending.abort();
  const [page, entry, ending] = [el("div.page"), currentEntry(), new AbortController()];
  const { signal } = ending;
  shown = { entry, ending };
  showInTitle(false);
  fill(main(), page);
  if (!isArrival && !isRedrawn) main().focus({ preventScroll: true });
  entry.restorePlace(signal);
  try {
    if (earlierRefusal) throw earlierRefusal;
    await showScreen({ page, signal, isArrival, isRedrawn, kept: entry.kept, entryId: entry.id });
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Refusal)) throw error;
    shown.refusal = error;
    ending.abort();
    showRefusal(page, error);
  }
}

function showRefusal(page, refusal) {
  const { reason, details } = refusal;
  if (reason === "ALREADY_IN_MATCH") {
    notify(explain(refusal));
    return redirect("match", details.match_id);
  }
  if (reason === "ACCOUNTS_ONLY") return fill(page, accountNeeded(explain(refusal), showAgain));
  showError(page, reason === "BAD_REQUEST" ? t("no_such_page") : explain(refusal));
  // A mail's link to a match often opens in a browser where its player is not signed in.
  if (["PRIVATE_MATCH", "NOT_IN_MATCH"].includes(reason) && player()?.guest) {
    const [, matchId] = currentParts();
    const form = signInForm(() => redirect("match", matchId));
    page.append(el("div.account.narrow", el("p", t("account.if_yours")), form));
  }
}

function showScreen(screen) {
  const [name, ...parts] = currentParts();
  const [show, ...patterns] = SCREENS.get(name) ?? [];
  const fits = patterns.every((pattern, index) => pattern.test(parts[index] ?? ""));
  if (show && fits && parts.length <= patterns.length) return show(screen, ...parts);
  showError(screen.page, t("no_such_page"));
}

function showError(page, why) {
  const home = el("a.button.primary", { href: address() }, t("go_home"));
  fill(page, el("section.sheet.centred", el("h1.plain", why), home));
}
