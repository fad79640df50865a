// Where the player chooses a move: the prompt, the hand and the buttons.

import { el, fill, icon, refresh } from "../dom.js";
import { button, iconButton } from "../widgets/buttons.js";
import { t } from "../words.js";
import { choices } from "./choices.js";
import { cellAtStake, marksOf } from "./consequences.js";
import { Draft } from "./draft.js";
import { guidanceOf } from "./guide.js";
import { Hand } from "./hand.js";
import { Hints } from "./hints.js";
import { fitButtons } from "./move-buttons.js";
import { prompt } from "./prompts.js";
import { SelectionStatus } from "./selection-status.js";

export class Controls {
  #renderer;
  #actions;
  #prompt = el("h2.prompt", { tabindex: -1 });
  #selection = new SelectionStatus();
  #choices = el("div.choices");
  #hand = new Hand(
    (place) => this.#change(() => this.#draft.toggleCard(place)),
    (item) => this.#change(() => this.#draft.toggleItem(item)),
  );
  #putBack = el("button.button.small", { onclick: () => this.#clear() }, t("choice.clear"));
  #hintButton = button(".small.hint", [icon("hint"), t("match.hint")], () => this.#hint());
  #asked = null; // The view whose decision is on offer.
  #pointedOut = null; // A move that is shown in the hand and on the board, but not on offer.
  #draft = null;
  #draftFor = null;
  hints = new Hints();
  clockFace = el("span.clock", { role: "timer" }); // A phone has no room for each seat's.

  /** `actions` has `play(move)`, `hints()`, `skip()` and `more()`. `tool` is another button. */
  constructor(renderer, actions, tool) {
    this.#renderer = renderer;
    this.#actions = actions;
    this.skipButton = el(
      "button.button.small",
      { onclick: actions.skip },
      t("match.skip"),
      icon("last"),
    );
    const words = el("div.words", this.#prompt, this.#selection.node);
    const more = iconButton("dots", t("match.more"), actions.more, { "data-key": "more" });
    this.node = el(
      "section.controls",
      el("div.heading", words, el("div.aside", this.clockFace, this.#putBack)),
      this.#hand.node,
      el("div.tools", this.skipButton, this.#hintButton, tool, more),
      this.#choices,
    );
    this.node.addEventListener("keydown", ({ key }) => key === "Escape" && this.#clear());
    new ResizeObserver(() => this.#fit()).observe(this.#choices);
  }

  ask(view) {
    if (this.#asked?.decision.id === view.decision.id) return;
    this.#asked = view;
    this.#pointedOut = null;
    this.hints.close();
    this.say(prompt(view.game));
    this.#start(view.decision.id, view.game, view.game.legal_moves);
    this.#renderer.bringIntoView();
    if (this.#mayTakeFocus()) this.#focus();
  }

  /** Shows that no move is wanted. The hand stays usable, and `content` replaces the buttons. */
  wait(game, words, content = null) {
    const wasAsking = this.#asked !== null;
    this.#asked = null;
    if (wasAsking && this.node.contains(document.activeElement)) this.focusPrompt();
    this.hints.close();
    this.say(words);
    this.#start([game.hand, game.items].join(), game, []);
    if (this.#choices.firstChild !== content) fill(this.#choices, content);
  }

  /** Marks a move's cards, item and targets, until the next `ask`. `here` is its seat's cell. */
  pointOut(move, here) {
    this.#pointedOut = { move, marks: marksOf(move, here) };
    this.draw();
  }

  focusPrompt() {
    this.#prompt.focus({ preventScroll: true });
  }

  say(words) {
    refresh(this.#prompt, words, () => words);
  }

  aim(target) {
    return this.#change(() => this.#draft.aim(target));
  }

  draw() {
    const [draft, asked] = [this.#draft, this.#asked];
    const guided = asked && guidanceOf(asked)?.move;
    this.#hand.draw(draft, guided ? draft.find(guided) : this.#pointedOut?.move);
    this.#selection.draw(draft, asked?.game.phase ?? null);
    this.#putBack.hidden = draft.isBlank;
    this.#hintButton.hidden = !asked?.hints_allowed || asked.game.legal_moves.length < 2 || guided;
    const { targets } = draft;
    const isAiming = draft.hasPick && targets.cells.length > 0;
    this.#renderer.highlight({
      ...targets,
      stake: asked && cellAtStake(asked.game),
      stops: isAiming ? [] : draft.standing.flatMap(({ preview }) => preview.stops),
      ...this.#pointedOut?.marks,
    });
    if (!asked) return;
    const actions = {
      play: this.#actions.play,
      aim: (target) => this.aim(target),
      declare: (numbers) => this.#change(() => draft.declare(numbers)),
    };
    fill(this.#choices, choices(draft, asked, this.#renderer.context, actions, guided));
    this.#fit();
  }

  /** The hand still offers any suggestion that is left out. */
  #fit() {
    fitButtons(this.#choices, ".suggested .move:not(.guided)");
  }

  #start(purpose, game, legalMoves) {
    if (purpose === this.#draftFor) return;
    [this.#draft, this.#draftFor] = [new Draft(game, legalMoves), purpose];
    this.node.dataset.phase = this.#asked ? game.phase : "";
    this.draw();
  }

  #clear() {
    this.#change(() => this.#draft.clear());
  }

  #change(edit) {
    const hadFocus = this.node.contains(document.activeElement);
    if (this.#asked) this.#actions.skip();
    if (edit() === false) return false;
    this.draw();
    const focused = document.activeElement;
    if (hadFocus && (focused.hidden || !this.node.contains(focused)))
      (this.#choices.querySelector(".primary") ?? this.#prompt).focus({ preventScroll: true });
    return true;
  }

  async #hint() {
    const asked = this.#asked;
    const hints = await this.#actions.hints();
    if (this.#asked !== asked) return;
    this.#renderer.stopInspecting();
    this.hints.show(hints, asked.game, this.#renderer.context, this.#actions.play);
  }

  #mayTakeFocus() {
    return (
      this.node.contains(document.activeElement) || document.activeElement.matches("body, main")
    );
  }

  /** Focuses the roll or the only move, and else the prompt, so that Enter never makes a choice. */
  #focus() {
    const isOnlyMove = this.#asked.game.legal_moves.length === 1;
    const obvious = this.#choices.querySelector(isOnlyMove ? "button" : '[data-move="roll"]');
    (obvious ?? this.#prompt).focus({ preventScroll: true });
  }
}
