/** The current session, and its renewal. */

import type { Session } from "../generated/goldtower/v1/accounts_pb.ts";

export interface SessionOptions {
  /** A saved session, to resume as the same player. */
  session?: Session | undefined;
  /** Called after each sign-in, refresh and sign-out. Persist the session here. */
  onSessionChange?: (session: Session | undefined) => void;
}

type RefreshSession = (refreshToken: string) => Promise<Session | undefined>;

export class SessionStore {
  readonly #options: SessionOptions;
  readonly #refreshSession: RefreshSession;
  readonly #pendingChanges = new Set<Promise<unknown>>();
  readonly #pendingRefreshes = new Map<string, Promise<void>>();
  #current: Session | undefined;

  constructor(options: SessionOptions, refreshSession: RefreshSession) {
    this.#options = options;
    this.#refreshSession = refreshSession;
    this.#current = options.session;
  }

  get current(): Session | undefined {
    return this.#current;
  }

  replace(session: Session | undefined): void {
    this.#current = session;
    this.#options.onSessionChange?.(session);
  }

  /** Store the session that `call` resolves to. Until then, `waitForChanges` blocks. */
  async trackChange(call: Promise<Session | undefined>): Promise<void> {
    const change = call.then((session) => this.replace(session));
    this.#pendingChanges.add(change);
    await change.finally(() => this.#pendingChanges.delete(change));
  }

  /** A call such as `ChangePassword` revokes the old token before its response has the new one. */
  async waitForChanges(): Promise<void> {
    await Promise.allSettled(this.#pendingChanges);
  }

  /** Return whether the same player has a newer session than `used`, refreshing it if allowed. */
  async renew(used: Session, mayRefresh: boolean): Promise<boolean> {
    const { accessToken, refreshToken } = used;
    if (this.#isCurrent(used)) {
      if (!mayRefresh || !refreshToken) return false;
      const refresh =
        this.#pendingRefreshes.get(accessToken) ??
        this.#refresh(used).finally(() => this.#pendingRefreshes.delete(accessToken));
      this.#pendingRefreshes.set(accessToken, refresh);
      await refresh;
    }
    return this.#current !== undefined && this.#current.player?.id === used.player?.id;
  }

  async #refresh(used: Session): Promise<void> {
    const session = await this.#refreshSession(used.refreshToken);
    if (this.#isCurrent(used)) this.replace(session); // A sign-in or sign-out meanwhile wins.
  }

  #isCurrent(session: Session): boolean {
    return this.#current?.accessToken === session.accessToken;
  }
}
