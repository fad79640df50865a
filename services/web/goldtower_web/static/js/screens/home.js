// The home screen.

import { departed } from "../departures.js";
import { el, fill, icon } from "../dom.js";
import { call, tolerate } from "../link/calls.js";
import { player } from "../link/session.js";
import { lobby } from "../lobby.js";
import { cardRow } from "../match/pieces.js";
import { BOT_LEVELS } from "../names.js";
import { address, go, redirect } from "../navigation.js";
import { recentOpponents } from "../players/recent-opponents.js";
import { readStored, writeStored } from "../storage.js";
import { waitInRoom } from "../waits/waits.js";
import { button } from "../widgets/buttons.js";
import { form, input, select } from "../widgets/forms.js";
import { myMatches } from "../widgets/my-matches.js";
import { t } from "../words.js";

// Browsers already hold these under this key.
const PREFERENCES_KEY = "wishes";
const MAX_OPPONENTS = 3; // The profile has them all.

const preferences = () => ({ seats: "2", level: "normal", ...readStored(PREFERENCES_KEY) });

export const seatOptions = () => ["2", "3", "4"].map((count) => [count, t("seats", { count })]);

export async function startBotMatch() {
  const { seats, level } = preferences();
  go("match", await call("start_bot_match", { bots: Array(seats - 1).fill(level) }));
}

async function startGuidedMatch() {
  go("match", await call("start_bot_match", { guided: true }));
}

export async function showHome({ page, signal, kept, isArrival }) {
  const start = el(
    "div.start",
    button(".primary.large", [icon("die"), t("home.play")], startBotMatch),
    !readStored("has_played") &&
      button(".learn", [icon("hint"), t("tutorial.offer")], startGuidedMatch),
  );
  const me = player();
  const opponents = me && recentOpponents(me, kept, signal, MAX_OPPONENTS);
  const mine = me && myMatches(me, kept, signal);
  fill(
    page,
    el("div.home", mine, hero(start), me?.bot ? ladder() : lobby(kept, signal), ways(opponents)),
  );
  if (!me || me.bot) return; // A bot account's matches and rooms are its program's to follow.
  await departed();
  const matchId = await call("live_match", {}, { signal });
  if (matchId && isArrival) return redirect("match", matchId);
  const back = { href: address("match", matchId) };
  if (matchId) fill(start, el("a.button.primary.large", back, t("home.back_to_match")));
  const room = await call("room", {}, { signal }).catch(tolerate("ROOM_NOT_FOUND"));
  if (room && !room.clock.turn_days && !room.match_id) waitInRoom(room);
}

function hero(start) {
  const onchange = ({ target }) =>
    writeStored(PREFERENCES_KEY, { ...preferences(), [target.name]: target.value });
  const levels = BOT_LEVELS.map((level) => [level, t(`bot.${level}`)]);
  return el(
    "section.hero",
    el("div.poster", { "aria-hidden": "true" }, cardRow(["F7", "W7", "E7", "A7", "N7"])),
    el(
      "div.pitch",
      el("h1", t("title")),
      el("p", t("home.pitch")),
      start,
      el(
        "div.row",
        select(t("home.seats"), "seats", seatOptions(), preferences().seats, { onchange }),
        select(t("home.level"), "level", levels, preferences().level, { onchange }),
      ),
    ),
  );
}

const way = (picture, name, ...content) =>
  el(
    "section.way",
    el("h2", icon(picture), t(`home.${name}`)),
    el("p", t(`home.${name}_text`)),
    content,
  );

const link = (label, ...to) => el("a.button", { href: address(...to) }, label);

const ladder = () =>
  way("bot", "ladder", el("div.row", link(t("leaderboard.of_bots"), "leaderboard", "bots")));

function ways(opponents) {
  const join = form({
    fields: input(t("room.code"), "code", { autocomplete: "off" }),
    submit: t("room.join"),
    action: async (typed) => go("room", (await call("room", typed)).code),
    limits: t("room.code_limits"),
  });
  return el(
    "div.ways",
    way("door", "friends", el("div.row", link(t("room.create"), "new-room")), join, opponents),
    way(
      "trophy",
      "tournaments",
      el(
        "div.row",
        link(t("tournament.find"), "tournaments"),
        link(t("tournament.new"), "new-tournament"),
      ),
    ),
    way(
      "eye",
      "around",
      el(
        "div.row",
        link(t("live.title"), "live"),
        link(t("leaderboard.title"), "leaderboard"),
        link(t("profile.mine"), "player"),
      ),
    ),
  );
}
