/** Cancellation and timeouts, built on `AbortSignal`. */

import { Code, ConnectError } from "@connectrpc/connect";

const MAX_TIMER_MS = 2 ** 31 - 1; // A longer `setTimeout` fires immediately.

/** A signal that aborts with any parent, at a timeout, or on `close`, always with a `ConnectError`. */
export class CancelScope {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(parents: (AbortSignal | undefined)[], timeoutMs?: number) {
    this.setTimeout(timeoutMs);
    for (const parent of parents) {
      const abort = () => this.#abort(convertAbortReason(parent?.reason));
      if (parent?.aborted) abort();
      parent?.addEventListener("abort", abort, { signal: this.signal });
    }
  }

  /** Replace the timeout. As in Connect, undefined or 0 means none. */
  setTimeout(timeoutMs: number | undefined): void {
    clearTimeout(this.#timer);
    if (!timeoutMs || timeoutMs < 0 || timeoutMs > MAX_TIMER_MS || this.signal.aborted) return;
    this.#timer = setTimeout(() => {
      this.#abort(new ConnectError(`timed out after ${timeoutMs} ms`, Code.DeadlineExceeded));
    }, timeoutMs);
  }

  /** Cancel whatever still uses the signal, and release the timer and the parents' listeners. */
  close(): void {
    this.#abort(new ConnectError("the call was cancelled", Code.Canceled));
  }

  #abort(error: ConnectError): void {
    clearTimeout(this.#timer);
    this.#controller.abort(error);
  }
}

function convertAbortReason(reason: unknown): ConnectError {
  return reason instanceof DOMException && reason.name === "TimeoutError"
    ? new ConnectError(reason.message, Code.DeadlineExceeded)
    : ConnectError.from(reason, Code.Canceled);
}

/** Settle as `promise` does, or reject as soon as `signal` aborts. */
export function raceWithSignal<Value>(
  promise: Promise<Value>,
  signal: AbortSignal,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Resolve after `delayMs`, or reject as soon as `signal` aborts. */
export async function sleep(delayMs: number, signal = new AbortController().signal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, delayMs);
  await raceWithSignal(promise, signal).finally(() => clearTimeout(timer));
}
