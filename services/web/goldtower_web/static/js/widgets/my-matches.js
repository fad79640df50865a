// The player's matches and rooms, as the home screen lists them.

import { el, fill, refresh } from "../dom.js";
import { onInboxChange } from "../inbox.js";
import { callAs } from "../link/calls.js";
import { seatNames } from "../names.js";
import { address } from "../navigation.js";
import { onVisible } from "../visibility.js";
import { daysAndHours, t } from "../words.js";
import { report } from "./notices.js";
import { pushOffer } from "./push-offer.js";

const TICK_MS = 1000;

/** A list that asks the server again only when the inbox changes, or the tab is looked at again. */
export function myMatches(me, kept, signal) {
  const [list, offer] = [el("ul.listing"), el("div.offer")];
  const node = el("section.sheet.my-matches", el("h2", t("mine.title")), list, offer);
  let [isLoading, isStale, clocks] = [false, false, []];

  function draw() {
    const { matches = [], receivedAt } = kept.mine ?? {};
    node.hidden = !matches.length;
    refresh(list, matches.map(withoutTimes), () => matches.map((each) => row(each, me)));
    clocks = [...list.querySelectorAll(".time-left")].map((face, index) => {
      const left = matches[index].decision?.time_left ?? null;
      return { face, deadline: left === null ? null : receivedAt + 1000 * left };
    });
    tick();
    if (!offer.firstChild && matches.some(({ clock }) => clock?.turn_days))
      fill(offer, pushOffer(me, signal));
  }

  function tick() {
    for (const { face, deadline } of clocks) {
      const time = daysAndHours(Math.max(0, deadline - performance.now()) / 1000);
      const text = deadline === null ? "" : t("mine.left", { time });
      if (face.textContent !== text) face.textContent = text;
    }
  }

  async function load() {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    while (isStale) {
      isStale = false;
      const matches = await callAs(me, "my_matches", {}, { signal }).catch(report);
      if (matches) kept.mine = { matches, receivedAt: performance.now() };
      draw();
    }
    isLoading = false;
  }

  const ticking = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));
  onInboxChange(load, signal);
  onVisible(load, signal);
  draw();
  load();
  return node;
}

const withoutTimes = ({ decision, seats, ...rest }) => [rest, decision?.seat, seatNames(seats)];

function row(match, me) {
  const { match_id, room_code, your_turn, seats, clock } = match;
  const names = seatNames(seats);
  const rivals = names.filter((_, seat) => seats[seat].player?.id !== me.id).join(t("comma"));
  const title = match_id
    ? t("profile.against", { names: rivals })
    : t("room.title", { code: room_code });
  const pace = clock?.turn_days ? t("days.a_turn", { count: clock.turn_days }) : t("mine.live");
  const href = match_id ? address("match", match_id) : address("room", room_code);
  return el(
    "li",
    el(
      "a",
      { href, "data-key": href, "data-your-turn": your_turn },
      el(
        "div.grow",
        el("p", title),
        el(
          "p.faint",
          pace,
          match.mode === "tournament" && ` · ${t("mode.tournament")}`,
          match.rated && ` · ${t("room.rated")}`,
          !match_id && rivals && ` · ${rivals}`,
        ),
      ),
      el("div.state", el("span.tag", state(match, names)), el("p.faint.time-left")),
    ),
  );
}

function state({ match_id, your_turn, free_seats, decision }, names) {
  if (!match_id) return t("mine.free_seats", { count: free_seats });
  return your_turn ? t("mine.your_turn") : t("mine.their_turn", { name: names[decision.seat] });
}
