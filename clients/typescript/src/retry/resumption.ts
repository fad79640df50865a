/** Tracks a stream's position, so that a new attempt continues where the last one ended. */

import {
  type DescMessage,
  type DescMethod,
  isMessage,
  type Message,
  type MessageInitShape,
} from "@bufbuild/protobuf";
import { AsyncQueue } from "../async-queue.ts";
import {
  WatchPhrasesRequestSchema,
  WatchPhrasesResponseSchema,
} from "../generated/goldtower/v1/manners_pb.ts";
import {
  AttendRequestSchema,
  AttendResponseSchema,
  type WatchRequest,
  WatchRequestSchema,
  type WatchResponse,
  WatchResponseSchema,
} from "../generated/goldtower/v1/matches_pb.ts";
import {
  WatchInboxRequestSchema,
  WatchInboxResponseSchema,
} from "../generated/goldtower/v1/notices_pb.ts";
import type { LostMoveDetector } from "./lost-moves.ts";
import { prepareRequest } from "./method-rules.ts";

/**
 * Holds the requests to replay: the first, with its cursor advanced, and then any move of `Attend`
 * that has no reply. A stream with no cursor sends whole states, so it only needs to be reopened.
 */
export class StreamResumer {
  readonly #lostMoves: LostMoveDetector;
  readonly #requests: Message[] = [];
  #attemptQueue = new AsyncQueue<Message>();
  #inputEnd: { error: unknown } | undefined;

  constructor(lostMoves: LostMoveDetector) {
    this.#lostMoves = lostMoves;
  }

  /** Forward the caller's requests to the current attempt, until they end or `signal` aborts. */
  async forwardRequests(
    method: DescMethod,
    input: AsyncIterable<MessageInitShape<DescMessage>>,
    signal: AbortSignal,
  ): Promise<void> {
    try {
      for await (const init of input) {
        if (signal.aborted) break;
        const request = prepareRequest(method.input, init);
        this.#requests.push(request);
        this.#attemptQueue.push(request);
      }
      this.#inputEnd = { error: undefined };
    } catch (error) {
      this.#inputEnd = { error };
    }
    this.#attemptQueue.close(this.#inputEnd.error);
  }

  /** Return the requests of a new attempt. */
  startAttempt(): AsyncIterable<Message> {
    this.#attemptQueue.close();
    this.#attemptQueue = new AsyncQueue();
    for (const request of this.#requests) this.#attemptQueue.push(request);
    if (this.#inputEnd) this.#attemptQueue.close(this.#inputEnd.error);
    return this.#attemptQueue;
  }

  recordResponse(response: Message): void {
    const [request] = this.#requests;
    if (isMessage(request, WatchRequestSchema) && isMessage(response, WatchResponseSchema)) {
      this.#recordUpdate(request, response);
    } else if (isMessage(request, AttendRequestSchema) && request.kind.case === "watch") {
      this.#recordAttendResponse(request.kind.value, response);
    } else if (
      isMessage(request, WatchPhrasesRequestSchema) &&
      isMessage(response, WatchPhrasesResponseSchema)
    ) {
      request.after = response.phrases.at(-1)?.id ?? request.after;
    } else if (
      isMessage(request, WatchInboxRequestSchema) &&
      isMessage(response, WatchInboxResponseSchema)
    ) {
      request.cursor = response.notices.at(-1)?.id ?? request.cursor;
    }
  }

  #recordUpdate(watch: WatchRequest, update: WatchResponse): void {
    watch.start = { case: "cursor", value: update.cursor };
    this.#lostMoves.checkUpdate(watch.matchId, update);
  }

  #recordAttendResponse(watch: WatchRequest, response: Message): void {
    if (!isMessage(response, AttendResponseSchema)) return;
    if (response.update) this.#recordUpdate(watch, response.update);
    if (!response.reply) return;
    const [request] = this.#requests.splice(1, 1); // Replies come in the order of the moves.
    const isPlayed = response.reply.outcome.case === "played";
    if (isPlayed && isMessage(request, AttendRequestSchema) && request.kind.case === "play") {
      this.#lostMoves.recordMove({ ...request.kind.value, matchId: watch.matchId });
    }
  }
}
