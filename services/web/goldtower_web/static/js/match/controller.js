// Runs a match in one tab: takes its updates, asks for moves and sends them.
// The animation may lag behind, but a player whose live clock is running is asked at once.

import { el } from "../dom.js";
import { call, tolerate } from "../link/calls.js";
import { showInTitle } from "../title.js";
import { report } from "../widgets/notices.js";
import { t } from "../words.js";
import { chime } from "./alerts.js";
import { Clocks } from "./clocks.js";
import { Controls } from "./controls.js";
import { Guide } from "./guide.js";
import { NextMatch } from "./next-match.js";
import { hasHumanRival, Phrases } from "./phrases.js";
import { Playback } from "./playback.js";
import { Recap } from "./recap.js";
import { Rematch } from "./rematch.js";
import { MatchRenderer } from "./renderer.js";
import { outcome, resultPanel } from "./result.js";
import { SeenMarker } from "./seen.js";
import { Toolbar } from "./toolbar.js";

// The match's stream shows why.
const ignoreStale = tolerate("STALE_DECISION", "RESIGNED", "MATCH_OVER", "MATCH_ABORTED");

export class MatchController {
  #signal;
  #newest;
  #shown;
  #answered = null;
  #acknowledged = null; // The last move that the server said it had stored.
  #hasWaited = false; // For another seat, since the last chime.
  #hasMissed = false;
  #resultPanel = null;
  #renderer;
  #playback;
  #clocks;
  #controls;
  #toolbar;
  #kept;
  #isOverDays;
  #recap;
  #seen = null;
  #nextMatch;
  #rematch;
  #isWaiting = false; // For another seat, in a match that the player is still in.
  #guide = new Guide(() => {
    this.#controls.draw();
    this.#offer();
  });
  #warning = el("p.missed-turn", t("days.missed_warning"));

  /** `kept` has the first `view`, the `steps` so far, and the last step that was `seen`. */
  constructor(kept, signal) {
    const { view, steps } = kept;
    this.#kept = kept;
    this.#isOverDays = view.clock?.turn_days > 0;
    this.#signal = signal;
    this.#newest = view;
    this.#renderer = new MatchRenderer(view.game, view.seats, (target) =>
      this.#controls.aim(target),
    );
    this.#playback = new Playback(this.#renderer, (shown) => this.#show(shown));
    const { playerPanels } = this.#renderer;
    const phrases = hasHumanRival(view) ? new Phrases(kept, playerPanels, signal) : null;
    const actions = {
      play: (move) => this.#play(move),
      hints: async () =>
        (await this.#call("hint", { decision_id: this.#newest.decision.id })) ?? [],
      skip: () => this.#playback.skip(),
      more: () => this.#toolbar.node.scrollIntoView(),
    };
    this.#controls = new Controls(this.#renderer, actions, phrases?.button);
    const onTick = () => this.#isWaiting && this.#controls.say(this.#waitingWords());
    const { clockFace, hints } = this.#controls;
    this.#clocks = new Clocks(playerPanels.faces, clockFace, view.clock, onTick, signal);
    this.#toolbar = new Toolbar(view, () => this.#call("resign"));
    this.#rematch = new Rematch(kept, signal);
    this.#recap = new Recap(this.#renderer.context, kept);
    this.#nextMatch = new NextMatch(view, signal);
    this.#controls.node.append(this.#nextMatch.node);
    if (view.game.seat !== null) {
      this.#recap.showAfter(kept.seen);
      const onReturn = (seen) => this.#isOverDays && this.#recap.showAfter(seen);
      this.#seen = new SeenMarker(kept, onReturn, signal);
    }
    for (const step of steps) this.#renderer.logStep(step);
    const notes = [this.#warning, this.#recap.node, this.#guide.node, hints.node];
    this.node = this.#renderer.layOut(this.#controls.node, this.#toolbar.node, notes);
    for (const sign of ["pointerdown", "keydown"])
      addEventListener(sign, () => this.#comeBack(), { signal });
    signal.addEventListener("abort", () => this.#playback.skip());
  }

  begin() {
    this.#clocks.set(this.#newest.decision, this.#newest.seats);
    this.#show(this.#newest);
    this.#comeBack();
  }

  take(update) {
    const { step, reset, heartbeat, view } = update;
    if (heartbeat) this.#clocks.set(heartbeat.decision);
    if (reset) this.#answered = this.#acknowledged = null; // The server may have lost that move.
    if (heartbeat?.decision) this.#resendLostMove(heartbeat.decision);
    if (!step && !view) return;
    if (step?.seat === this.#newest.game.seat) this.#hasMissed = step.cause === "time-out";
    else if (step) this.#hasWaited = true;
    if (view) {
      this.#newest = view;
      this.#clocks.set(view.decision, view.seats);
    }
    this.#playback.add(update);
    this.#offer();
  }

  #show(view) {
    if (this.#signal.aborted) return;
    this.#shown = view;
    this.#seen?.note(view);
    this.#renderer.setGame(view.game, view.seats);
    this.#renderer.draw();
    this.#offer();
  }

  #offer() {
    const { game, decision, seats } = this.#newest;
    const { isBehind } = this.#playback;
    const mustAct = game.legal_moves.length > 0 && decision.id !== this.#answered;
    const isOnTheClock = mustAct && decision.time_left !== null && !this.#isOverDays;
    const isAsked = mustAct && (isOnTheClock || !isBehind);
    this.#playback.isOnTheClock = isOnTheClock;
    this.#controls.skipButton.hidden = !isBehind;
    this.#toolbar.draw(this.#newest);
    this.#nextMatch.draw(this.#newest);
    const isPlaying = !game.result && !game.resigned.includes(game.seat);
    this.#warning.hidden = !(isPlaying && seats[game.seat]?.missed_turn);
    this.#guide.draw(this.#newest, isAsked);
    this.#isWaiting = false;
    showInTitle(isAsked);
    if (isAsked) this.#ask();
    else this.#wait(this.#shown);
  }

  #ask() {
    if (this.#hasWaited) chime();
    this.#hasWaited = false;
    this.#controls.ask(this.#newest);
  }

  #wait(view) {
    const { game } = view;
    if (game.result || game.resigned.includes(game.seat)) {
      if (this.#resultPanel?.isFinal !== Boolean(game.result)) {
        this.#resultPanel = {
          isFinal: Boolean(game.result),
          node: resultPanel(view, this.#rematch, this.#signal),
        };
        this.#resultPanel.node.append(this.#recap.node); // The podium needs the board's middle.
      }
      const isDrop = ({ cause, seat }) => cause === "absence" && seat === game.seat;
      return this.#controls.wait(
        { ...game, hand: [], items: [] },
        outcome(game, this.#kept.steps.some(isDrop)),
        this.#resultPanel.node,
      );
    }
    this.#isWaiting = true;
    this.#controls.wait(game, this.#waitingWords());
  }

  #waitingWords() {
    const { game, seats } = this.#shown;
    if (seats[game.seat]?.away) return t("match.you_are_away");
    if (game.to_act === game.seat) return "…";
    const name = this.#renderer.context.names[game.to_act];
    return this.#clocks.delay(game.to_act, name) ?? t("match.waiting_for", { name });
  }

  #play({ text }) {
    const decision_id = this.#newest.decision.id;
    this.#answered = decision_id;
    this.#recap.close();
    this.#playback.skip();
    this.#offer();
    this.#renderer.bringIntoView();
    this.#send({ decision_id, move: text });
  }

  /** Resends an acknowledged move that a heartbeat still asks for: Redis may have lost its step. */
  #resendLostMove(decision) {
    if (decision.id === this.#acknowledged?.decision_id) this.#send(this.#acknowledged);
  }

  async #send(answer) {
    this.#acknowledged = null;
    try {
      if (await this.#call("play", answer)) this.#acknowledged = answer;
    } catch (error) {
      this.#answered = null;
      if (!this.#signal.aborted) this.#offer();
      report(error);
    }
  }

  /** Tells the server that a player who ran out of time is back. Any touch or key calls it. */
  #comeBack() {
    const { game, seats } = this.#newest;
    if (this.#isOverDays || game.result || !(this.#hasMissed || seats[game.seat]?.away)) return;
    this.#hasMissed = false;
    this.#call("come_back").catch(report);
  }

  #call(name, parameters) {
    return call(name, { match_id: this.#newest.match_id, ...parameters }).catch(ignoreStale);
  }
}
