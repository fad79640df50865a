// What the tab waits for: tables in several queues, and the match of one live room.
// A wait outlives its screen and a reload. It ends with a match, by being left, or by a refusal.

import { depart, onDepartureInAnotherTab } from "../departures.js";
import { callAs } from "../link/calls.js";
import { Refusal } from "../link/requests.js";
import { onPlayerChange, player } from "../link/session.js";
import { matchWithPeople, openMatch } from "../live-match.js";
import { isAt, redirect } from "../navigation.js";
import { readForTab, writeForTab } from "../storage.js";
import { explain, notify, report } from "../widgets/notices.js";
import { t } from "../words.js";

const changes = new EventTarget();
let waits = [];

/** Those that go on, and those that have a `failure` which the player has yet to dismiss. */
export const allWaits = () => waits;

export const waitAt = (...place) =>
  waits.find((wait) => !wait.failure && wait.place.join() === place.join());

export function onWaitsChange(listener, signal) {
  changes.addEventListener("change", () => listener(), { signal });
}

export const waitInQueue = (owner, mode, seats, request_id) =>
  waitAt("queue", mode, seats) ?? begin(new QueueWait(owner, { mode, seats, request_id }));

/** Follows the live room in which the player has a seat. They have lost any in another. */
export function waitInRoom(room) {
  const { code } = room;
  for (const wait of waits) if (wait instanceof RoomWait && wait.terms.code !== code) wait.end();
  return waitAt("room", code) ?? begin(new RoomWait(player(), { code }, room));
}

export function resumeWaits() {
  for (const { owner, terms } of readForTab("waits") ?? [])
    if (owner.id === player()?.id) begin(new (terms.code ? RoomWait : QueueWait)(owner, terms));
  onPlayerChange(() => {
    for (const wait of waits) wait.followPlayer();
  });
  onDepartureInAnotherTab((left) => {
    const isLeft = ({ departure }) => JSON.stringify(departure[1]) === JSON.stringify(left);
    waits.find((wait) => !wait.failure && isLeft(wait))?.leave();
  });
}

function begin(wait) {
  waits = [...waits.filter(({ place }) => place.join() !== wait.place.join()), wait];
  wait.run().catch(report);
  announce();
  return wait;
}

function announce() {
  const live = waits.filter(({ failure }) => !failure);
  writeForTab(
    "waits",
    live.map(({ owner, terms }) => ({ owner, terms })),
  );
  changes.dispatchEvent(new Event("change"));
}

function seat(matchId) {
  for (const wait of waits) wait.end();
  openMatch(matchId);
}

/** A kind of wait gives its `place`, `name`, `status` and `departure`. Its `follow` finds a match. */
class Wait {
  offer = null; // The table that has been found: `{id, deadline, needsAnswer}`.
  failure = null;
  #ending = new AbortController();

  constructor(owner, terms, state = null) {
    Object.assign(this, { owner, terms, state });
  }

  get isOnScreen() {
    return isAt(...this.place);
  }

  async run() {
    try {
      seat(await this.follow(this.#ending.signal));
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason === "NOT_SIGNED_IN") throw error;
      await this.#fail(error);
    }
  }

  /** Draws the wait on its own screen. It settles only if the wait fails. */
  show(draw, signal) {
    return new Promise((_, reject) => {
      const update = () => (this.failure ? reject(this.failure) : this.state && draw(this.state));
      onWaitsChange(update, signal);
      update();
    });
  }

  update(state) {
    const [before, { offer }] = [this.offer, state];
    this.state = state;
    if (offer?.id !== before?.id) {
      const deadline = offer && performance.now() + 1000 * offer.time_left;
      this.offer = offer && { id: offer.id, deadline, needsAnswer: offer.needs_answer };
      if (before && !offer) notify(t("table.fell_through"));
      if (offer?.needs_answer && this.isOnScreen && !document.hidden) this.accept();
    } else if (offer && !offer.needs_answer) {
      this.offer.needsAnswer = false; // Another tab may have answered.
    }
    announce();
  }

  async accept() {
    this.offer.needsAnswer = false;
    announce();
    const answer = callAs(this.owner, "answer_offer", { offer_id: this.offer.id });
    const matchId = await answer.catch(report);
    if (matchId) seat(matchId);
  }

  leave() {
    const { isOnScreen, offer, owner } = this;
    this.end();
    // It frees the others at once. Whatever comes of it, the departure tells the player.
    if (offer) callAs(owner, "answer_offer", { offer_id: offer.id, accept: false }).catch(() => {});
    depart(owner, ...this.departure);
    if (isOnScreen) redirect("leaving");
  }

  /** Stops following it, and tells the server nothing. */
  end() {
    this.#ending.abort();
    waits = waits.filter((wait) => wait !== this);
    announce();
  }

  followPlayer() {
    if (player()?.id !== this.owner.id) this.end();
  }

  async #fail(refusal) {
    const wasUnanswered = this.offer?.needsAnswer || refusal.reason === "OFFER_MISSED";
    this.offer = null;
    const matchId = await matchWithPeople(this.owner); // Being seated ends every other wait.
    if (this.#ending.signal.aborted) return;
    if (matchId && !this.state) notify(explain(refusal));
    if (matchId) return seat(matchId);
    this.#ending.abort();
    this.failure = wasUnanswered ? new Refusal({ reason: "UNANSWERED" }) : refusal;
    announce();
    if (this.isOnScreen) this.end(); // The screen has said why.
  }
}

class QueueWait extends Wait {
  get place() {
    return ["queue", this.terms.mode, this.terms.seats];
  }

  get name() {
    return t("queue.name", { mode: t(`mode.${this.terms.mode}`), seats: this.terms.seats });
  }

  get status() {
    return t("wait.in_queue", { count: this.state.players_waiting });
  }

  get departure() {
    return ["cancel_search", { request_id: this.terms.request_id }];
  }

  async follow(signal) {
    const { mode, seats, request_id } = this.terms;
    let matchId = null;
    const onItem = ({ progress, match_id }) => {
      if (progress) this.update(progress);
      else matchId = match_id;
    };
    const search = { seats, ranked: mode === "ranked", request_id };
    await callAs(this.owner, "find_match", search, { onItem, signal });
    return matchId;
  }
}

class RoomWait extends Wait {
  #nameSent = null;

  get place() {
    return ["room", this.terms.code];
  }

  get name() {
    return t("room.title", this.terms);
  }

  get status() {
    const { members, bots, seats } = this.state;
    return t("room.seated", { taken: members.length + bots.length, seats });
  }

  get departure() {
    return ["leave_room", this.terms];
  }

  get #member() {
    return this.state?.members.find(({ id }) => id === this.owner.id);
  }

  follow(signal) {
    return new Promise((resolve, reject) => {
      const onItem = (room) => {
        if (room.match_id) return resolve(room.match_id);
        if (!room.members.some(({ id }) => id === this.owner.id))
          return reject(new Refusal({ reason: "NOT_IN_ROOM" }));
        this.update(room);
        this.followPlayer();
      };
      callAs(this.owner, "watch_room", this.terms, { onItem, signal }).catch(reject);
    });
  }

  /** A member who has taken a name, or registered, joins again so that the room shows it. */
  followPlayer() {
    const [me, member] = [player(), this.#member];
    if (me?.id !== this.owner.id) return this.end();
    const isStale = member && (member.name !== me.name || member.guest !== me.guest);
    if (!isStale || this.failure || this.#nameSent === JSON.stringify(me)) return;
    this.#nameSent = JSON.stringify(me);
    callAs(me, "join_room", { ...this.terms, ask_first: true }).catch(report);
  }
}
