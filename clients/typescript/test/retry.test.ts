import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { Code, MatchService, StartBotMatchRequestSchema } from "../src/index.ts";
import { FakeServer } from "./fake-server.ts";

const { startBotMatch, getLiveMatch } = MatchService.method;

test("a retry has the same request id, and a new call has another", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const request = create(StartBotMatchRequestSchema);
  const requestIds = [];
  for (const _ of [1, 2]) {
    const result = client.matches.startBotMatch(request);
    const first = await server.accept(startBotMatch);
    first.disconnect();
    const second = await server.accept(startBotMatch);
    second.succeed({ matchId: "match" });
    assert.equal((await result).matchId, "match");
    assert.equal(second.request.requestId, first.request.requestId);
    requestIds.push(first.request.requestId);
  }
  assert.notEqual(requestIds[0], requestIds[1]);
});

test("a retry waits for retry_after_seconds", async (context) => {
  const server = new FakeServer(context);
  const result = server.createClient().matches.startBotMatch({ requestId: "chosen" });
  const metadata = { retry_after_seconds: "5" };
  (await server.accept(startBotMatch)).reject(Code.Unavailable, "TRY_AGAIN", metadata);
  await server.advanceClock(5000);
  assert.deepEqual(server.pendingCalls, []);
  const retry = await server.accept(startBotMatch);
  retry.succeed({});
  await result;
  assert.equal(retry.request.requestId, "chosen");
});

test("a rejection throws a typed error without a retry", async (context) => {
  const server = new FakeServer(context);
  const result = server.createClient().matches.startBotMatch({});
  const metadata = { message_id: "call_limit", retry_after_seconds: "2" };
  (await server.accept(startBotMatch)).reject(Code.ResourceExhausted, "LIMIT_REACHED", metadata);
  await assert.rejects(result, {
    name: "ServiceError",
    message: "rejected with LIMIT_REACHED",
    code: Code.ResourceExhausted,
    reason: "LIMIT_REACHED",
    messageId: "call_limit",
    retryAfterSeconds: 2,
    metadata,
  });
});

test("a server that has never responded is retried only briefly", async (context) => {
  const server = new FakeServer(context);
  server.isDown = true;
  const result = server.createClient().matches.getLiveMatch({});
  const expected = { code: Code.Unavailable, reason: undefined, message: /no goldtower server/ };
  await Promise.all([assert.rejects(result, expected), server.advanceClock(6000)]);
});

test("an outage is reported, and retried until the retry timeout", async (context) => {
  const server = new FakeServer(context);
  const states: boolean[] = [];
  const client = server.createClient({
    retryTimeoutMs: 20_000,
    onConnectionChange: (isConnected) => states.push(isConnected),
  });
  const first = client.matches.getLiveMatch({});
  const call = await server.accept(getLiveMatch);
  call.succeed({});
  await first;

  server.isDown = true;
  call.disconnect();
  const second = client.matches.getLiveMatch({});
  await server.advanceClock(15_000);
  assert.deepEqual(states, [false]);
  server.isDown = false;
  (await server.accept(getLiveMatch)).succeed({});
  await second;
  assert.deepEqual(states, [false, true]);

  server.isDown = true;
  server.sockets.at(-1)?.close();
  const third = assert.rejects(client.matches.getLiveMatch({}), { code: Code.Unavailable });
  await Promise.all([third, server.advanceClock(23_000)]);
});

test("timeoutMs covers all of a call's attempts", async (context) => {
  const server = new FakeServer(context);
  server.isDown = true;
  const result = server.createClient().matches.getLiveMatch({}, { timeoutMs: 1000 });
  const rejection = assert.rejects(result, { code: Code.DeadlineExceeded });
  await Promise.all([rejection, server.advanceClock(1000)]);
});
