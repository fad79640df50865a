/** The client: one player's calls to the service. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type CallOptions,
  Code,
  createClient,
  type Client as ServiceClient,
  type Transport,
} from "@connectrpc/connect";
import { Attendance } from "./attendance.ts";
import { sleep } from "./cancellation.ts";
import { ServiceError } from "./errors.ts";
import { AccountService, type Session } from "./generated/goldtower/v1/accounts_pb.ts";
import { type Lobby, LobbyService } from "./generated/goldtower/v1/lobby_pb.ts";
import { MannersService } from "./generated/goldtower/v1/manners_pb.ts";
import { MatchService, type WatchRequestSchema } from "./generated/goldtower/v1/matches_pb.ts";
import {
  FindMatchRequestSchema,
  MatchmakingService,
  type SearchProgress,
} from "./generated/goldtower/v1/matchmaking_pb.ts";
import { NoticeService } from "./generated/goldtower/v1/notices_pb.ts";
import { PlayerService } from "./generated/goldtower/v1/players_pb.ts";
import { type Review, ReviewService } from "./generated/goldtower/v1/reviews_pb.ts";
import { RoomService } from "./generated/goldtower/v1/rooms_pb.ts";
import { type Tournament, TournamentService } from "./generated/goldtower/v1/tournaments_pb.ts";
import { foldLobbyChanges } from "./lobby.ts";
import { prepareRequest } from "./retry/method-rules.ts";
import type { RetryOptions } from "./retry/policy.ts";
import type { SessionOptions } from "./retry/session-store.ts";
import { RetryTransport } from "./retry/transport.ts";
import { type SocketOptions, SocketTransport } from "./socket/transport.ts";
import { applyTournamentChange } from "./tournament-changes.ts";

const REVIEW_POLL_INTERVAL_MS = 500;

export type ClientOptions = SessionOptions & RetryOptions & SocketOptions;

export interface ProgressOptions<Progress> {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/**
 * One player's connection, with a typed client for each service. It stores and refreshes the
 * session, retries calls and resumes streams. A final failure throws `ServiceError`.
 */
export class Client implements Disposable {
  readonly accounts: ServiceClient<typeof AccountService>;
  readonly lobby: ServiceClient<typeof LobbyService>;
  readonly manners: ServiceClient<typeof MannersService>;
  readonly matches: ServiceClient<typeof MatchService>;
  readonly matchmaking: ServiceClient<typeof MatchmakingService>;
  readonly notices: ServiceClient<typeof NoticeService>;
  readonly players: ServiceClient<typeof PlayerService>;
  readonly reviews: ServiceClient<typeof ReviewService>;
  readonly rooms: ServiceClient<typeof RoomService>;
  readonly tournaments: ServiceClient<typeof TournamentService>;
  readonly #socket: SocketTransport;
  readonly #transport: RetryTransport;

  /** `baseUrl` is the server's HTTP address, such as "http://127.0.0.1:8080". */
  constructor(baseUrl: string | URL, options: ClientOptions = {}) {
    this.#socket = new SocketTransport(baseUrl, options);
    this.#transport = new RetryTransport(this.#socket, options);
    this.accounts = createClient(AccountService, this.#transport);
    this.lobby = createClient(LobbyService, this.#transport);
    this.manners = createClient(MannersService, this.#transport);
    this.matches = createClient(MatchService, this.#transport);
    this.matchmaking = createClient(MatchmakingService, this.#transport);
    this.notices = createClient(NoticeService, this.#transport);
    this.players = createClient(PlayerService, this.#transport);
    this.reviews = createClient(ReviewService, this.#transport);
    this.rooms = createClient(RoomService, this.#transport);
    this.tournaments = createClient(TournamentService, this.#transport);
  }

  /** The transport of the service clients, for libraries that take one. */
  get transport(): Transport {
    return this.#transport;
  }

  /** The current session. Set it to undefined to sign out on this device. */
  get session(): Session | undefined {
    return this.#transport.sessions.current;
  }

  set session(session: Session | undefined) {
    this.#transport.sessions.replace(session);
  }

  /** Start watching a match, on a stream that also carries the player's moves. */
  attend(request: MessageInitShape<typeof WatchRequestSchema>, options?: CallOptions): Attendance {
    return new Attendance(this.matches, request, options);
  }

  /** Yield the whole lobby now, and after each change. The server sends only what changed. */
  watchLobby(options?: CallOptions): AsyncGenerator<Lobby> {
    return foldLobbyChanges(this.lobby.watchLobby({ sendChanges: true }, options));
  }

  /**
   * Wait in a queue, and return the match's id. Aborting `signal` cancels the search on the server
   * and then throws, unless the player was seated first: then it still returns the match's id.
   */
  async findMatch(
    input: MessageInitShape<typeof FindMatchRequestSchema> = {},
    { signal, onProgress }: ProgressOptions<SearchProgress> = {},
  ): Promise<string> {
    const request = prepareRequest(FindMatchRequestSchema, input);
    try {
      for await (const { kind } of this.matchmaking.findMatch(request, { signal })) {
        if (kind.case === "found") return kind.value.matchId;
        if (kind.case === "progress") onProgress?.(kind.value);
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
      const { matchId } = await this.matchmaking.cancelSearch({ requestId: request.requestId });
      if (matchId) return matchId;
      throw error;
    }
    throw new ServiceError(Code.Internal, "FindMatch ended with no match");
  }

  /** Return a finished match's review, polling until it is computed. Progress is from 0 to 1. */
  async waitForReview(
    matchId: string,
    { signal, onProgress }: ProgressOptions<number> = {},
  ): Promise<Review> {
    while (true) {
      const { review, progress } = await this.reviews.getReview({ matchId }, { signal });
      if (review) return review;
      onProgress?.(progress);
      await sleep(REVIEW_POLL_INTERVAL_MS, signal).catch(() => {}); // The next call then throws.
    }
  }

  /** Yield the whole tournament on each change until it ends. The server sends only the changes. */
  async *watchTournament(tournamentId: string, options?: CallOptions): AsyncGenerator<Tournament> {
    const request = { tournamentId, sendChanges: true };
    let current: Tournament | undefined;
    for await (const { tournament, change } of this.tournaments.watchTournament(request, options)) {
      const next = tournament ?? (current && change && applyTournamentChange(current, change));
      if (!next) continue;
      current = next;
      yield current;
    }
  }

  /** Cancel every call and stream, and close the socket. Later calls fail with `Canceled`. */
  close(): void {
    this.#transport.close();
    this.#socket.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
