/** The timeouts and the backoff that the socket and the retry logic share. */

/** The timeout of one attempt at a unary call. */
export const CALL_TIMEOUT_MS = 10_000;
/** Heartbeats are up to 9 seconds apart, and a busy server is late. */
export const SILENCE_TIMEOUT_MS = 14_000;
const MIN_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 1000;

/** Return a delay with jitter, which grows with the time since the first failure. */
export function computeBackoffMs(failingForMs: number): number {
  return Math.min(MAX_BACKOFF_MS, MIN_BACKOFF_MS + failingForMs / 2) * (0.5 + Math.random() / 2);
}
