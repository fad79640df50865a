// A finished match's table, move by move, with every hand shown.

import { el, fill, icon } from "../dom.js";
import { call } from "../link/calls.js";
import { player } from "../link/session.js";
import { itemName } from "../names.js";
import { button, iconButton } from "../widgets/buttons.js";
import { download } from "../widgets/download.js";
import { t } from "../words.js";
import { cardRow, seatMark } from "./pieces.js";
import { MatchRenderer } from "./renderer.js";

const AUTOPLAY_MS = 1100;

/** A screen's replay. Its frames and its position are `kept` for Back and a change of language. */
export async function openReplay({ signal, kept }, matchId) {
  kept.match ??= await load(matchId, signal);
  const replay = new Replay(kept.match.frames, kept.match.seats, matchId);
  signal.addEventListener("abort", () => {
    replay.setPlaying(false);
    kept.position = replay.position;
  });
  return replay;
}

async function load(match_id, signal) {
  const { seats } = await call("summary", { match_id }, { signal });
  const frames = [];
  const onItem = (frame) => (frames[frame.index] = frame);
  await call("replay", { match_id }, { onItem, signal });
  const own = seats.findIndex(({ player_id }) => player_id && player_id === player()?.id);
  for (const { game } of frames) game.seat = own < 0 ? null : own;
  return { seats, frames };
}

/** A frame as a step of the log. A dropped seat's absence is told in place of its resignation. */
function stepOf({ events, dropped }) {
  const drop = events.find(({ kind, seat }) => kind === "resigned" && dropped.includes(seat));
  if (!drop) return { events };
  return { cause: "absence", seat: drop.seat, events: events.filter((each) => each !== drop) };
}

class Replay {
  #frames;
  #renderer;
  #slider;
  #at = -1;
  #timer = null;
  #hands = el("div.open-hands");
  #transport;
  #matchId;
  #counter = el("span.faint");
  #playing = el("span", { "data-repeats": true });
  onMove = () => {}; // It is given each position that is shown.

  constructor(frames, seats, matchId) {
    this.#frames = frames;
    this.#matchId = matchId;
    this.#renderer = new MatchRenderer(frames[0].game, seats);
    this.#slider = el("input", {
      type: "range",
      max: frames.length - 1,
      "aria-label": t("replay.move"),
      oninput: () => this.jump(this.#slider.valueAsNumber),
    });
    const step = (name, target) =>
      iconButton(name, t(`replay.${name}`), () => this.jump(target()), { "data-repeats": true });
    this.#transport = el(
      "div.row",
      step("first", () => 0),
      step("back", () => this.#at - 1),
      this.#playing,
      step("next", () => this.#at + 1),
      step("last", () => frames.length - 1),
      this.#counter,
    );
    this.setPlaying(false);
  }

  /** `head` lies over the replay's buttons. The hands fold away to make room for any `sections`. */
  layOut(head, sections = null) {
    const hands = sections
      ? el("details", el("summary", t("replay.hands")), this.#hands)
      : this.#hands;
    const panel = el("section.controls", head, this.#transport, this.#slider, hands);
    const saving = button(".small", t("replay.download"), () => save(this.#matchId));
    return this.#renderer.layOut(panel, el("div.stack", sections, el("div.toolbar", saving)));
  }

  get context() {
    return this.#renderer.context;
  }

  get position() {
    return this.#at;
  }

  show(wanted) {
    const index = Math.max(0, Math.min(wanted, this.#frames.length - 1));
    if (index < this.#at) this.#renderer.clearLog();
    const unlogged = this.#frames.slice(index < this.#at ? 0 : this.#at + 1, index + 1);
    for (const frame of unlogged) this.#renderer.logStep(stepOf(frame));
    this.#at = this.#slider.value = index;
    this.#counter.textContent = `${index} / ${this.#frames.length - 1}`;
    const { game, hands, dropped } = this.#frames[index];
    this.#renderer.setGame(game);
    this.#renderer.draw();
    fill(
      this.#hands,
      hands.map((hand, seat) => this.#openHand(hand, seat, dropped.includes(seat))),
    );
    if (game.result) this.setPlaying(false);
    this.onMove(index);
  }

  setPlaying(isPlaying) {
    clearInterval(this.#timer);
    if (isPlaying && this.#at === this.#frames.length - 1) this.show(0);
    if (isPlaying) this.#timer = setInterval(() => this.show(this.#at + 1), AUTOPLAY_MS);
    const name = isPlaying ? "pause" : "play";
    const toggle = () => this.setPlaying(!isPlaying);
    fill(this.#playing, iconButton(name, t(`replay.${name}`), toggle, { "data-key": "play" }));
  }

  jump(index) {
    this.setPlaying(false);
    this.show(index);
  }

  #openHand({ cards, items }, seat, isDropped) {
    const chips = items.map((item) => el("span.tag", icon(item), itemName(item)));
    if (isDropped) chips.unshift(el("span.tag", t("replay.dropped")));
    return el(
      "div",
      el("p", seatMark(seat), el("span", this.#renderer.context.names[seat]), chips),
      cardRow(cards),
    );
  }
}

async function save(match_id) {
  download(`${match_id}.json`, "application/json", await call("record", { match_id }));
}
