// The signs of life on the home screen: who is online, the queues, and the open rooms.

import { el, icon, refresh } from "./dom.js";
import { pause } from "./link/calls.js";
import { Refusal, request } from "./link/requests.js";
import { address, go } from "./navigation.js";
import { hostOf, isMember, sitDown } from "./rooms/seating.js";
import { ratedName, termsOf } from "./rooms/terms.js";
import { onWaitsChange, waitAt } from "./waits/waits.js";
import { button } from "./widgets/buttons.js";
import { t } from "./words.js";

const RETRY_MS = 5000;
const ROOMS_AT_FIRST = 5;
const MODES = ["casual", "ranked"];
const SIZES = [2, 3, 4];

export function lobby(kept, signal) {
  const [online, queues, rooms] = [el("span.online"), el("div.queues"), el("div.open-rooms")];
  function draw() {
    const state = kept.lobby;
    const sizes = MODES.flatMap((mode) => SIZES.map((seats) => queueSize(state, mode, seats)));
    refresh(
      online,
      state?.online ?? 0,
      () => state?.online > 0 && t("lobby.online", { count: state.online }),
    );
    refresh(queues, sizes, () => sizes.map(queueButton));
    if (!state) return;
    const shown = state.rooms.slice(0, kept.showsAllRooms ? Infinity : ROOMS_AT_FIRST);
    const hasMore = shown.length < state.rooms.length;
    refresh(rooms, [shown, hasMore], () => [
      el("h3", t("lobby.rooms")),
      shown.length ? el("ul.listing", shown.map(roomRow)) : el("p.faint", t("lobby.no_rooms")),
      hasMore && button(".small", t("more"), showAll),
    ]);
  }
  function showAll() {
    kept.showsAllRooms = true;
    draw();
  }
  function onItem(state) {
    kept.lobby = state;
    draw();
  }
  draw();
  onWaitsChange(draw, signal);
  follow(onItem, signal);
  const title = el("h2", icon("people"), el("span.grow", t("home.online")), online);
  const about = el("p.faint", t("home.online_text"));
  return el("section.way.lobby", title, rooms, el("div.queue-choice", queues, about));
}

async function follow(onItem, signal) {
  while (!signal.aborted) {
    try {
      await request("watch_lobby", {}, { onItem, signal });
    } catch (error) {
      if (signal.aborted || error.details?.limit === "streams_per_player") return;
      if (!(error instanceof Refusal)) throw error;
    }
    await pause(RETRY_MS);
  }
}

function queueSize(state, mode, seats) {
  const queue = state?.queues.find((each) => each.mode === mode && each.seats === seats);
  return {
    mode,
    seats,
    waiting: queue?.waiting ?? 0,
    isJoined: Boolean(waitAt("queue", mode, seats)),
  };
}

function queueButton({ mode, seats, waiting, isJoined }) {
  const count = isJoined ? Math.max(waiting, 1) : waiting;
  const label = [
    el("span", t(`mode.${mode}`)),
    el("span", t("seats", { count: seats })),
    el(
      "small",
      t(isJoined ? "wait.in_queue" : count ? "lobby.waiting" : "lobby.nobody", { count }),
    ),
  ];
  return button(count > Number(isJoined) ? ".primary" : "", label, () => go("queue", mode, seats), {
    "data-key": `${mode}-${seats}`,
    "data-joined": isJoined,
  });
}

function roomRow(room) {
  const { code, seats, free_seats, members } = room;
  const host = hostOf(room);
  const others = members.filter((each) => each !== host).map((each) => ratedName(room, each));
  const link = { href: address("room", code), "data-key": `look-${code}` };
  const action = isMember(room)
    ? el("a.button", { href: link.href }, t("inbox.open"))
    : button(".primary", t("room.join"), () => sitDown(room), { "data-key": code });
  return el(
    "li",
    el(
      "div.grow",
      el("a", link, host ? ratedName(room, host) : t("room.title", { code })),
      others.length > 0 && el("p.faint", t("lobby.with", { names: others.join(t("comma")) })),
      el("p.faint", termsOf(room)),
    ),
    el("span.tag", t("room.seated", { taken: seats - free_seats, seats })),
    action,
  );
}
