/** What tests/browser/test_other_origin.py runs in a page, against a real server. */

import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import {
  AccountService,
  Cause,
  Client,
  Code,
  ErrorInfoSchema,
  MatchService,
  ServiceError,
  SessionSchema,
} from "../src/index.ts";

/** Uses only the generated descriptors, and none of the SDK's logic. */
export async function runStockClient(baseUrl: string, useBinaryFormat: boolean) {
  const transport = createConnectTransport({ baseUrl, useBinaryFormat });
  const matches = createClient(MatchService, transport);
  const { session } = await createClient(AccountService, transport).signInAsGuest({ name: "塔" });
  const options = { headers: { authorization: `Bearer ${session?.accessToken}` } };
  const { matchId } = await matches.startBotMatch({ guided: true }, options);
  const error = await matches.getRecord({ matchId }, options).catch((error: unknown) => error);
  const causes: Cause[] = [];
  const request = { matchId, start: { case: "fromStart", value: true } } as const;
  for await (const { kind } of matches.watch(request, options)) {
    if (kind.case !== "step") continue;
    // The resignation follows the first step, so a buffered stream would never end.
    if (causes.push(kind.value.cause) === 1) await matches.resign({ matchId }, options);
  }
  const streamError = await Array.fromAsync(matches.watch({ matchId })).catch((error) => error);
  return {
    name: session?.player?.name,
    errors: [error, streamError].map(describeConnectError),
    hasResignation: causes.includes(Cause.RESIGNATION),
  };
}

function describeConnectError(reason: unknown) {
  const error = ConnectError.from(reason);
  return [Code[error.code], error.findDetails(ErrorInfoSchema)[0]?.reason];
}

export async function playGuidedMatch(baseUrl: string, savedSession: JsonValue) {
  let sessionChangeCount = 0;
  const client = new Client(baseUrl, {
    session: fromJson(SessionSchema, savedSession),
    onSessionChange: () => sessionChangeCount++,
  });
  const [{ matchId }] = await Promise.all([
    client.matches.startBotMatch({ guided: true }),
    client.matches.listMyMatches({}),
  ]);
  const match = client.attend({ matchId, previews: true });
  let error: unknown;
  for await (const view of match.decisions()) {
    error ??= await match.play(view, "no such move").catch((error) => error);
    await match.play(view, view.guidance?.move ?? "");
  }
  const { view } = await client.matches.getView({ matchId });
  client.close();
  return {
    sessionChangeCount,
    error: error instanceof ServiceError && [error.reason, Boolean(error.messageId)],
    place: view?.game?.result?.places[view.game.seat ?? 0],
  };
}
