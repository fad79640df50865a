import assert from "node:assert/strict";
import { test } from "node:test";
import { AccountService, Client, Code, LobbyService, MatchService } from "../src/index.ts";
import { FakeServer } from "./fake-server.ts";

const { getRecord } = MatchService.method;
const { watchLobby } = LobbyService.method;

test("concurrent calls share one socket and may finish in any order", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient({}, "https://game.test/prefix/");
  const results = ["a", "b"].map((matchId) => client.matches.getRecord({ matchId }));
  const calls = [await server.accept(getRecord), await server.accept(getRecord)];
  for (const call of calls.reverse()) call.succeed({ record: call.request.matchId });
  assert.deepEqual(
    (await Promise.all(results)).map(({ record }) => record),
    ["a", "b"],
  );
  assert.deepEqual(server.urls, ["wss://game.test/prefix/v1/socket"]);
});

test("the socket's own URL is accepted, and errors name it and the close reason", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient({ retryTimeoutMs: 0 }, "ws://game.test/v1/socket");
  const rejection = assert.rejects(client.matches.getRecord({}), {
    message: /to ws:\/\/game.test\/v1\/socket closed with code 1008: too many messages$/,
  });
  (await server.accept(getRecord)).disconnect(1008, "too many messages");
  await rejection;
});

test("a base URL without a scheme is rejected", () => {
  assert.throws(() => new Client("localhost:8080"), /baseUrl must start with http/);
});

test("break cancels a stream, and the idle socket then closes", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const finished = (async () => {
    for await (const _ of client.lobby.watchLobby({})) break;
  })();
  const call = await server.accept(watchLobby);
  call.send({});
  await finished;
  assert.ok(call.isCancelled);
  await server.advanceClock(2000);
  assert.deepEqual(
    server.sockets.map(({ isClosed }) => isClosed),
    [true],
  );
});

test("an aborted call is cancelled on the server and not retried", async (context) => {
  const server = new FakeServer(context);
  const controller = new AbortController();
  const result = server.createClient().matches.getRecord({}, { signal: controller.signal });
  const call = await server.accept(getRecord);
  controller.abort();
  await assert.rejects(result, { name: "ServiceError", code: Code.Canceled });
  await server.advanceClock(1000);
  assert.ok(call.isCancelled);
  assert.deepEqual(server.pendingCalls, []);
});

test("a call aborted before the handshake is never sent", async (context) => {
  const server = new FakeServer(context);
  const controller = new AbortController();
  const result = server.createClient().matches.resign({}, { signal: controller.signal });
  await server.advanceClock(0);
  controller.abort();
  await assert.rejects(result, { code: Code.Canceled });
  await server.advanceClock(100);
  assert.deepEqual([server.sockets.length, server.pendingCalls], [1, []]);
});

test("an oversized request fails alone", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const result = client.matches.getRecord({});
  const call = await server.accept(getRecord);
  const oversized = client.accounts.signIn({ name: "x".repeat(20_000) });
  await assert.rejects(oversized, { code: Code.ResourceExhausted });
  assert.deepEqual((await server.accept(AccountService.method.signIn)).requests, []);
  call.succeed({ record: "record" });
  assert.equal((await result).record, "record");
});

test("a stalled socket is replaced even if it has only unary calls", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const firstResult = client.matches.getRecord({});
  (await server.accept(getRecord)).succeed({});
  await firstResult;
  const result = client.matches.getRecord({});
  await server.accept(getRecord);
  await server.accept(getRecord);
  (await server.accept(getRecord)).succeed({ record: "record" });
  assert.equal((await result).record, "record");
  assert.deepEqual(
    server.sockets.map(({ isClosed }) => isClosed),
    [true, false],
  );
});

test("retrying calls share their connection attempts", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  server.isDown = true;
  const results = Array.from({ length: 20 }, () => client.matches.getRecord({}));
  const settled = Promise.allSettled(results);
  await server.advanceClock(6000);
  await settled;
  assert.ok(server.sockets.length > 3 && server.sockets.length < results.length);
});

test("close cancels open and later calls", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const responses = Array.fromAsync(client.lobby.watchLobby({}));
  await server.accept(watchLobby);
  client.close();
  await assert.rejects(responses, { code: Code.Canceled });
  await assert.rejects(client.lobby.getLobby({}), { code: Code.Canceled });
  await server.advanceClock(1000);
  assert.deepEqual(
    server.sockets.map(({ isClosed }) => isClosed),
    [true],
  );
});
