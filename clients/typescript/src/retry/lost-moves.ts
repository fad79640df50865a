/** Resends a move that the server acknowledged and then lost. */

import type { PlayRequest, WatchResponse } from "../generated/goldtower/v1/matches_pb.ts";

const MAX_TRACKED_MATCHES = 64; // More matches than a player can be in at once.

export class LostMoveDetector {
  /** The last acknowledged move by match id, least recently played first. */
  readonly #lastMoves = new Map<string, PlayRequest>();
  readonly #resendMove: (move: PlayRequest) => void;

  constructor(resendMove: (move: PlayRequest) => void) {
    this.#resendMove = resendMove;
  }

  recordMove(move: PlayRequest): void {
    this.#lastMoves.delete(move.matchId);
    this.#lastMoves.set(move.matchId, move);
    const [oldestMatchId = ""] = this.#lastMoves.keys();
    if (this.#lastMoves.size > MAX_TRACKED_MATCHES) this.#lastMoves.delete(oldestMatchId);
  }

  /**
   * Resend the match's last move if a heartbeat still names its decision.
   *
   * Redis can lose a step before any stream has sent it, in which case no `reset` arrives. If the
   * heartbeat merely predates the move, the resend is harmless because `Play` is idempotent.
   */
  checkUpdate(matchId: string, { kind }: WatchResponse): void {
    const move = this.#lastMoves.get(matchId);
    if (kind.case === "reset") {
      this.#lastMoves.delete(matchId); // The reset's view prompts for the move again.
    } else if (move && kind.case === "heartbeat" && kind.value.decision?.id === move.decisionId) {
      this.#resendMove(move);
    }
  }
}
