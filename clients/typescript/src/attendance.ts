/** The bidirectional `Attend` stream, which carries a player's moves and their match's steps. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { type CallOptions, Code, type Client as ServiceClient } from "@connectrpc/connect";
import { AsyncQueue } from "./async-queue.ts";
import { CancelScope, raceWithSignal } from "./cancellation.ts";
import { convertRefusal, ServiceError } from "./errors.ts";
import type { GameView, LegalMove } from "./generated/goldtower/v1/game_pb.ts";
import type {
  AttendRequestSchema,
  Decision,
  MatchService,
  PlayReply,
  PlayRequestSchema,
  View,
  WatchRequestSchema,
  WatchResponse,
} from "./generated/goldtower/v1/matches_pb.ts";
import { isTransient } from "./retry/policy.ts";
import { CALL_TIMEOUT_MS } from "./timing.ts";

/** A view that prompts its viewer for a move. */
export type DecisionView = View & { game: GameView; decision: Decision };

/** Watches and plays a match on one stream. Iteration yields the same updates as `Watch`. */
export class Attendance implements AsyncIterable<WatchResponse>, Disposable {
  readonly #matches: ServiceClient<typeof MatchService>;
  readonly #signal: AbortSignal | undefined;
  readonly #scope: CancelScope;
  readonly #requests = new AsyncQueue<MessageInitShape<typeof AttendRequestSchema>>();
  readonly #updates = new AsyncQueue<WatchResponse>();
  readonly #replyResolvers: ((reply: PlayReply) => void)[] = [];
  #isClosed = false;

  constructor(
    matches: ServiceClient<typeof MatchService>,
    request: MessageInitShape<typeof WatchRequestSchema>,
    options: CallOptions = {},
  ) {
    this.#matches = matches;
    this.#signal = options.signal;
    this.#scope = new CancelScope([options.signal]);
    this.#requests.push({ kind: { case: "watch", value: request } });
    void this.#readResponses({ ...options, signal: this.#scope.signal });
  }

  /** Yield every update once and in order, until the match ends. `break` closes the stream. */
  async *[Symbol.asyncIterator](): AsyncGenerator<WatchResponse> {
    try {
      for await (const update of this.#updates) {
        if (!this.#isClosed && !this.#signal?.aborted) yield update;
      }
    } finally {
      this.close();
    }
  }

  /** Yield each view that prompts this player for a move, once, until the match ends. */
  async *decisions(): AsyncGenerator<DecisionView> {
    let lastDecisionId = "";
    for await (const { view, kind } of this) {
      if (kind.case === "reset") lastDecisionId = "";
      if (isDecisionView(view) && view.decision.id !== lastDecisionId) {
        lastDecisionId = view.decision.id;
        yield view;
      }
    }
  }

  /** Play `move` for the decision in `view`. Returns the sequence number of its step. */
  async play(view: View, move: LegalMove | string): Promise<number> {
    const request: MessageInitShape<typeof PlayRequestSchema> = {
      matchId: view.matchId,
      decisionId: view.decision?.id ?? "",
      choice: { case: "text", value: typeof move === "string" ? move : move.text },
    };
    const outcome = (await this.#sendMove(request))?.outcome;
    if (outcome?.case === "played") return outcome.value.seq;
    if (outcome?.case === "refusal") {
      const error = ServiceError.from(convertRefusal(outcome.value));
      // The stream uses the token from when it was opened; the client may have a newer token.
      if (!isTransient(error) && error.code !== Code.Unauthenticated) throw error;
    }
    return (await this.#matches.play(request, { signal: this.#signal })).seq;
  }

  /** End the stream, and its iteration, without an error. */
  close(): void {
    this.#isClosed = true;
    this.#updates.close();
    this.#scope.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** Return the move's reply, or undefined if the stream ends or the call timeout expires first. */
  async #sendMove(
    move: MessageInitShape<typeof PlayRequestSchema>,
  ): Promise<PlayReply | undefined> {
    const { promise, resolve } = Promise.withResolvers<PlayReply>();
    const scope = new CancelScope([this.#scope.signal], CALL_TIMEOUT_MS);
    this.#replyResolvers.push(resolve);
    this.#requests.push({ kind: { case: "play", value: move } });
    const reply = await raceWithSignal(promise, scope.signal).catch(() => undefined);
    scope.close();
    return reply;
  }

  async #readResponses(options: CallOptions): Promise<void> {
    try {
      for await (const { update, reply } of this.#matches.attend(this.#requests, options)) {
        if (reply) this.#replyResolvers.shift()?.(reply);
        // Drop heartbeats behind unread updates, so the queue is bounded by the match's steps.
        if (update && (this.#updates.isEmpty || update.view || update.kind.case !== "heartbeat")) {
          this.#updates.push(update);
        }
      }
      this.#updates.close();
    } catch (error) {
      this.#updates.close(error);
    } finally {
      this.#scope.close();
      this.#requests.close();
    }
  }
}

function isDecisionView(view: View | undefined): view is DecisionView {
  return Boolean(view?.decision && view.game?.legalMoves.length);
}
