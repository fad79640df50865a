// Starts the page.

import { updateMailLanguage } from "./account/mail-section.js";
import { showSecrets } from "./account/secrets.js";
import { noteWayBack } from "./account/way-back.js";
import { resumeDepartures } from "./departures.js";
import { forgetEntries } from "./history-entries.js";
import { keepInboxOpen, onInboxChange } from "./inbox.js";
import { verifySession } from "./link/calls.js";
import { keepConnected } from "./link/requests.js";
import { onPlayerChange, player, sessionEnd } from "./link/session.js";
import { openMatchesThatBegin } from "./live-match.js";
import { currentParts, followLinksToHere, redirect, showAgain } from "./navigation.js";
import { startServiceWorker } from "./push/browser.js";
import { keepPushCurrent } from "./push/subscription.js";
import { announceInvitations } from "./rooms/invitations.js";
import { redraw, route } from "./router.js";
import { showWaitBar } from "./waits/bar.js";
import { showOffer } from "./waits/offer.js";
import { onWaitsChange, resumeWaits } from "./waits/waits.js";
import { ignoreDoubleClicks } from "./widgets/double-clicks.js";
import { showFrame } from "./widgets/frame.js";
import { showInboxNotices } from "./widgets/inbox-notices.js";
import { report, showLinkState } from "./widgets/notices.js";
import { loadWords, onLanguageChange } from "./words.js";

const NEED_NO_PLAYER = ["confirm", "recover", "reset", "undo", "unsubscribe"];

await loadWords();
ignoreDoubleClicks();
followLinksToHere();
keepConnected(showLinkState);
onPlayerChange(followPlayer);
onLanguageChange(showFrame);
onLanguageChange(redraw);
onLanguageChange(showInboxNotices);
onLanguageChange(() => updateMailLanguage().catch(report));
onInboxChange(showInboxNotices);
for (const draw of [showWaitBar, showOffer]) {
  onLanguageChange(draw);
  onWaitsChange(draw);
}
openMatchesThatBegin();
announceInvitations();
addEventListener("hashchange", show);
showSecrets();
resumeDepartures();
resumeWaits();
keepInboxOpen();
startServiceWorker();
keepPushCurrent();
show();
verifySession().catch(report);

function show() {
  showFrame();
  showInboxNotices();
  showWaitBar();
  noteWayBack();
  route();
}

function followPlayer({ before, inAnotherTab }) {
  const hasGone = before && before.id !== player()?.id;
  const isSignedOut = hasGone && (!before.guest || (!player() && sessionEnd()));
  forgetEntries();
  // Redrawing the screen would make a new guest, and might seat them instead of the account.
  if (isSignedOut && !NEED_NO_PLAYER.includes(currentParts()[0])) redirect("account");
  else if ((hasGone || inAnotherTab) && !isSignedOut) showAgain();
  else showFrame();
}
