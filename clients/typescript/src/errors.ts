/** `ServiceError`, and its conversion from Connect's errors and from `Refusal` messages. */

import { type Code, ConnectError } from "@connectrpc/connect";
import type { ErrorReason, Refusal } from "./generated/goldtower/v1/errors_pb.ts";
import { ErrorInfoSchema } from "./generated/google/rpc/error_details_pb.ts";

const ERROR_DOMAIN = "goldtower";

/** The name of an `ErrorReason`. A newer server may send a name that is not listed. */
export type ReasonName = Exclude<keyof typeof ErrorReason, "UNSPECIFIED">;

/** A call was rejected or cancelled, or the server could not be reached. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";
  readonly code: Code;
  /** Undefined unless the server rejected the call. */
  readonly reason: ReasonName | undefined;
  /** The details that `reason` documents, and the message's template and parameters. */
  readonly metadata: Readonly<Record<string, string>>;

  constructor(code: Code, message: string, reason = "", metadata: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.reason = (reason || undefined) as ReasonName | undefined;
    this.metadata = metadata;
  }

  /** Convert any error, including the `ConnectError` of a stock Connect client. */
  static from(error: unknown): ServiceError {
    if (error instanceof ServiceError) return error;
    const connectError = ConnectError.from(error);
    const [info] = connectError.findDetails(ErrorInfoSchema);
    const { code, rawMessage } = connectError;
    const converted = new ServiceError(code, rawMessage, info?.reason, info?.metadata);
    converted.cause = error;
    return converted;
  }

  /** The message's stable id: a key of the catalogue's `errors_by_id`. */
  get messageId(): string | undefined {
    return this.metadata.message_id;
  }

  /** The delay that the server asks for before a retry, or 0. */
  get retryAfterSeconds(): number {
    return Number(this.metadata.retry_after_seconds) || 0;
  }
}

/** Return the error that a Connect transport would throw for `refusal`. */
export function convertRefusal({ code, message, reason, metadata }: Refusal): ConnectError {
  const info = { desc: ErrorInfoSchema, value: { domain: ERROR_DOMAIN, reason, metadata } };
  return new ConnectError(message, code, undefined, reason ? [info] : []);
}
