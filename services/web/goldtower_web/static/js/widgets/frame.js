// What every screen has: the header, the footer, and why the player was signed out.

import { el, fill, icon, refresh } from "../dom.js";
import { forgetSessionEnd, player, sessionEnd } from "../link/session.js";
import { nameLabel, playerName } from "../names.js";
import { address } from "../navigation.js";
import { readStored, writeStored } from "../storage.js";
import { chooseLanguage, hasText, LANGUAGES, language, t } from "../words.js";
import { button, iconButton } from "./buttons.js";
import { openRules } from "./rules.js";

export function showFrame() {
  const me = player();
  const who = me && !me.guest ? playerName(me) : t("account.sign_in");
  fill(
    document.querySelector("header"),
    el("a.brand", { href: address() }, icon("tower"), el("span", t("title"))),
    el(
      "nav",
      button(".quiet", t("rules.title"), openRules, { "data-key": "rules" }),
      languageButton(),
      soundButton(),
      el("a.button.quiet.who", { href: address("account") }, icon("person"), nameLabel(who)),
    ),
  );
  fill(document.querySelector("footer"), el("p", t("credit")));
  const end = sessionEnd();
  refresh(document.querySelector(".signed-out"), [end, language()], () => end && signedOut(end));
}

function signedOut({ cause }) {
  const dismiss = () => {
    forgetSessionEnd();
    showFrame();
    document.querySelector("main").focus({ preventScroll: true });
  };
  const why = t(hasText(`signed_out.${cause}`) ? `signed_out.${cause}` : "signed_out.unknown");
  return [el("p.grow", why), iconButton("close", t("close"), dismiss)];
}

function languageButton() {
  const other = Object.keys(LANGUAGES).find((each) => each !== language());
  const attributes = { lang: other, "data-key": "language" };
  return button(".quiet", LANGUAGES[other], () => chooseLanguage(other), attributes);
}

function soundButton() {
  const muted = Boolean(readStored("muted"));
  const toggle = () => {
    writeStored("muted", !muted);
    showFrame();
  };
  const state = { "aria-pressed": String(!muted), "data-key": "sound" };
  return iconButton(muted ? "muted" : "sound", t("sound"), toggle, state);
}
