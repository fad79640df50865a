/** Decides whether and when a failed call is retried, and tracks the connection's state. */

import { Code } from "@connectrpc/connect";
import { sleep } from "../cancellation.ts";
import { ServiceError } from "../errors.ts";
import { computeBackoffMs } from "../timing.ts";

const DEFAULT_RETRY_TIMEOUT_MS = 120_000;
/** The retry timeout until the server has first responded, so that a wrong URL fails promptly. */
const FIRST_CONTACT_TIMEOUT_MS = 3000;
/** Reconnecting to another replica takes less. */
const REPORT_OUTAGE_MS = 1000;
/** An overloaded server sheds calls with `Canceled`. */
const TRANSIENT_CODES = [Code.Unavailable, Code.DeadlineExceeded, Code.Canceled];

export interface RetryOptions {
  /** How long a failing call or stream is retried. Default: 120000. */
  retryTimeoutMs?: number;
  /** Called with false once the server has been unreachable for a second, and true when it is back. */
  onConnectionChange?: (isConnected: boolean) => void;
}

export function isTransient(error: ServiceError): boolean {
  return TRANSIENT_CODES.includes(error.code);
}

export class RetryPolicy {
  readonly #options: RetryOptions;
  #hasResponded = false;
  #isConnected = true;

  constructor(options: RetryOptions) {
    this.#options = options;
  }

  /** Record a response or a rejection from the server. */
  recordResponse(): void {
    this.#hasResponded = true;
    this.#setConnected(true);
  }

  mayRetry(failingForMs: number): boolean {
    const { retryTimeoutMs = DEFAULT_RETRY_TIMEOUT_MS } = this.#options;
    const isFirstContactOver = !this.#hasResponded && failingForMs >= FIRST_CONTACT_TIMEOUT_MS;
    return failingForMs < retryTimeoutMs && !isFirstContactOver;
  }

  /** Wait until the next attempt, or throw if there is none. */
  async backOff(error: ServiceError, failingForMs: number, signal: AbortSignal): Promise<void> {
    if (!isTransient(error)) throw error;
    if (!this.mayRetry(failingForMs)) {
      if (error.reason) throw error;
      throw new ServiceError(error.code, `no goldtower server responds: ${error.message}`);
    }
    if (this.#hasResponded && !error.reason && failingForMs > REPORT_OUTAGE_MS) {
      this.#setConnected(false);
    }
    await sleep(error.retryAfterSeconds * 1000 + computeBackoffMs(failingForMs), signal);
  }

  #setConnected(isConnected: boolean): void {
    if (isConnected === this.#isConnected) return;
    this.#isConnected = isConnected;
    this.#options.onConnectionChange?.(isConnected);
  }
}
