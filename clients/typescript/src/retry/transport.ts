/** A transport decorator that adds the token, retries calls and resumes streams. */

import {
  create,
  type DescMessage,
  type DescMethodStreaming,
  type DescMethodUnary,
  isMessage,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import type { StreamResponse, Transport, UnaryResponse } from "@connectrpc/connect";
import { CancelScope, raceWithSignal } from "../cancellation.ts";
import { ServiceError } from "../errors.ts";
import { AccountService, type Session } from "../generated/goldtower/v1/accounts_pb.ts";
import { MatchService, PlayRequestSchema } from "../generated/goldtower/v1/matches_pb.ts";
import { buildResponse } from "../responses.ts";
import { CALL_TIMEOUT_MS, SILENCE_TIMEOUT_MS } from "../timing.ts";
import { LostMoveDetector } from "./lost-moves.ts";
import { changesSession, getSession, isAuthenticated, prepareRequest } from "./method-rules.ts";
import { type RetryOptions, RetryPolicy } from "./policy.ts";
import { StreamResumer } from "./resumption.ts";
import { type SessionOptions, SessionStore } from "./session-store.ts";

/** The state that all of a call's attempts share. */
interface CallState {
  signal: AbortSignal;
  changesSession?: boolean;
  firstFailureTime?: number | undefined;
}

/** Throws only `ServiceError`. A call's `timeoutMs` covers all of its attempts. */
export class RetryTransport implements Transport {
  readonly sessions: SessionStore;
  readonly #inner: Transport;
  readonly #policy: RetryPolicy;
  readonly #lostMoves: LostMoveDetector;
  readonly #openScopes = new Set<CancelScope>();
  #isClosed = false;

  constructor(inner: Transport, options: RetryOptions & SessionOptions) {
    this.#inner = inner;
    this.#policy = new RetryPolicy(options);
    this.sessions = new SessionStore(options, async (refreshToken) => {
      return (await this.#call(AccountService.method.refreshSession, { refreshToken })).session;
    });
    this.#lostMoves = new LostMoveDetector((move) => {
      // After a failure, the next heartbeat causes another resend.
      this.#call(MatchService.method.play, move).catch(() => {});
    });
  }

  async unary<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: MessageInitShape<I>,
  ): Promise<UnaryResponse<I, O>> {
    const request = prepareRequest(method.input, input);
    const response = this.#call(method, request, signal, timeoutMs, header);
    if (changesSession(method)) await this.sessions.trackChange(response.then(getSession));
    const message = await response;
    if (isMessage(request, PlayRequestSchema)) this.#lostMoves.recordMove(request);
    return { stream: false, ...buildResponse(method, message) };
  }

  async stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodStreaming<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: AsyncIterable<MessageInitShape<I>>,
  ): Promise<StreamResponse<I, O>> {
    const responses = this.#streamWithResume(method, input, signal, timeoutMs, header);
    return { stream: true, ...buildResponse(method, responses) };
  }

  /** Cancel every call, now and later. */
  close(): void {
    this.#isClosed = true;
    for (const scope of this.#openScopes) scope.close();
  }

  async #call<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    input: MessageInitShape<I>,
    signal?: AbortSignal,
    timeoutMs?: number,
    header?: HeadersInit,
  ): Promise<MessageShape<O>> {
    const request = create(method.input, input);
    const scope = this.#openScope(signal, timeoutMs);
    const call: CallState = { signal: scope.signal, changesSession: changesSession(method) };
    try {
      while (true) {
        const { current } = this.sessions;
        const session = isAuthenticated(request, current) ? current : undefined;
        try {
          const headers = addToken(header, session);
          const response = await this.#inner.unary(
            method,
            scope.signal,
            CALL_TIMEOUT_MS,
            headers,
            request,
          );
          this.#policy.recordResponse();
          return response.message;
        } catch (error) {
          await this.#prepareRetry(call, ServiceError.from(error), session);
        }
      }
    } catch (error) {
      throw ServiceError.from(error);
    } finally {
      scope.close();
    }
  }

  async *#streamWithResume<I extends DescMessage, O extends DescMessage>(
    method: DescMethodStreaming<I, O>,
    input: AsyncIterable<MessageInitShape<I>>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
  ): AsyncGenerator<MessageShape<O>> {
    const scope = this.#openScope(signal, timeoutMs);
    const call: CallState = { signal: scope.signal };
    const resumer = new StreamResumer(this.#lostMoves);
    void resumer.forwardRequests(method, input, scope.signal);
    try {
      while (true) {
        const session = this.sessions.current;
        const requests = resumer.startAttempt() as AsyncIterable<MessageShape<I>>;
        const attempt = new CancelScope([scope.signal], SILENCE_TIMEOUT_MS);
        try {
          const headers = addToken(header, session);
          const stream = await this.#inner.stream(method, attempt.signal, 0, headers, requests);
          for await (const response of stream.message) {
            attempt.setTimeout(undefined); // The consumer's processing time is not silence.
            call.firstFailureTime = undefined;
            this.#policy.recordResponse();
            resumer.recordResponse(response);
            yield response;
            attempt.setTimeout(SILENCE_TIMEOUT_MS);
          }
          return;
        } catch (error) {
          attempt.close();
          await this.#prepareRetry(call, ServiceError.from(error), session);
        }
      }
    } catch (error) {
      throw ServiceError.from(error);
    } finally {
      scope.close();
    }
  }

  #openScope(signal: AbortSignal | undefined, timeoutMs: number | undefined): CancelScope {
    const scope = new CancelScope([signal], timeoutMs);
    if (this.#isClosed) scope.close();
    if (!scope.signal.aborted) {
      this.#openScopes.add(scope);
      scope.signal.addEventListener("abort", () => this.#openScopes.delete(scope));
    }
    return scope;
  }

  /** Back off or renew the session before a retry, or throw if `error` is not retryable. */
  async #prepareRetry(call: CallState, error: ServiceError, used?: Session): Promise<void> {
    call.signal.throwIfAborted();
    if (error.reason) this.#policy.recordResponse();
    call.firstFailureTime ??= performance.now();
    const failingForMs = performance.now() - call.firstFailureTime;
    const isExpired = error.reason === "TOKEN_EXPIRED";
    if (!used || !(isExpired || error.reason === "NOT_SIGNED_IN")) {
      return this.#policy.backOff(error, failingForMs, call.signal);
    }
    // A call that changes the session would wait for itself.
    if (!call.changesSession) await raceWithSignal(this.sessions.waitForChanges(), call.signal);
    const renewal = this.sessions.renew(used, isExpired && this.#policy.mayRetry(failingForMs));
    if (!(await raceWithSignal(renewal, call.signal))) throw error;
  }
}

function addToken(header: HeadersInit | undefined, session: Session | undefined): Headers {
  const headers = new Headers(header);
  if (session) headers.set("authorization", `Bearer ${session.accessToken}`);
  return headers;
}
