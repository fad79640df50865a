/** How each RPC uses request ids and sessions. Most of it follows from the descriptors. */

import {
  clone,
  create,
  type DescMessage,
  type DescMethod,
  isMessage,
  type Message,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import {
  AccountService,
  RefreshSessionRequestSchema,
  RegisterRequestSchema,
  type Session,
  SessionSchema,
} from "../generated/goldtower/v1/accounts_pb.ts";
import { CancelSearchRequestSchema } from "../generated/goldtower/v1/matchmaking_pb.ts";
import { UnsubscribeFromPushRequestSchema } from "../generated/goldtower/v1/notices_pb.ts";

const REQUEST_ID_BYTES = 12;
const SIGN_OUT_METHODS: DescMethod[] = [
  AccountService.method.signOutEverywhere,
  AccountService.method.deleteAccount,
];

/** `crypto.randomUUID` is missing from a page served over plain HTTP. */
export function generateRequestId(): string {
  return base64Encode(crypto.getRandomValues(new Uint8Array(REQUEST_ID_BYTES)), "url");
}

/** Return a copy of `input` for all of a call's attempts, with any empty `requestId` filled in. */
export function prepareRequest<Schema extends DescMessage>(
  schema: Schema,
  input: MessageInitShape<Schema>,
): MessageShape<Schema> {
  const request = clone(schema, create(schema, input));
  // The id in `CancelSearch` is that of another call, and an empty one means all searches.
  if (schema.typeName !== CancelSearchRequestSchema.typeName && "requestId" in request) {
    request.requestId ||= generateRequestId();
  }
  return request;
}

/** Return whether `request` is sent with the token of `session`. */
export function isAuthenticated(request: Message, session: Session | undefined): boolean {
  if (isMessage(request, RegisterRequestSchema)) return session?.player?.guest ?? false;
  if (isMessage(request, UnsubscribeFromPushRequestSchema)) return !request.endpoint;
  return !isMessage(request, RefreshSessionRequestSchema);
}

/** Return whether a successful call to `method` replaces or ends the session. */
export function changesSession(method: DescMethod): boolean {
  return (
    SIGN_OUT_METHODS.includes(method) || method.output.field.session?.message === SessionSchema
  );
}

export function getSession(response: Message): Session | undefined {
  const session = "session" in response ? response.session : undefined;
  return isMessage(session, SessionSchema) ? session : undefined;
}
