import assert from "node:assert/strict";
import { test } from "node:test";
import { Code, MannersService, MatchService, NoticeService } from "../src/index.ts";
import { FakeServer } from "./fake-server.ts";

const { watch, play } = MatchService.method;

test("Watch resumes from its last cursor", async (context) => {
  const server = new FakeServer(context);
  const request = { matchId: "match", start: { case: "fromStart", value: true } } as const;
  const updates = Array.fromAsync(server.createClient().matches.watch(request));
  const first = await server.accept(watch);
  first.send({ cursor: "1" });
  first.send({ cursor: "2" });
  first.reject(Code.Unavailable, "TRY_AGAIN");
  const second = await server.accept(watch);
  second.succeed({ cursor: "3" });
  assert.deepEqual(second.request.start, { case: "cursor", value: "2" });
  assert.deepEqual(
    (await updates).map(({ cursor }) => cursor),
    ["1", "2", "3"],
  );
});

test("WatchPhrases resumes after its last phrase", async (context) => {
  const server = new FakeServer(context);
  const responses = Array.fromAsync(server.createClient().manners.watchPhrases({}));
  const first = await server.accept(MannersService.method.watchPhrases);
  first.send({ phrases: [{ id: 4n }, { id: 7n }] });
  first.send({});
  first.disconnect();
  const second = await server.accept(MannersService.method.watchPhrases);
  second.succeed();
  await responses;
  assert.equal(second.request.after, 7n);
});

test("WatchInbox resumes after its last notice", async (context) => {
  const server = new FakeServer(context);
  const responses = Array.fromAsync(server.createClient().notices.watchInbox({}));
  const first = await server.accept(NoticeService.method.watchInbox);
  first.send({ notices: [{ id: "4" }, { id: "7" }] });
  first.send({});
  first.disconnect();
  const second = await server.accept(NoticeService.method.watchInbox);
  second.succeed();
  await responses;
  assert.equal(second.request.cursor, "7");
});

test("a silent stream is reopened while the socket stays in use", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const results = [1, 2].map(() => Array.fromAsync(client.matches.watch({})));
  const [silent, active] = [await server.accept(watch), await server.accept(watch)];
  silent.send({ cursor: "1" });
  await server.advanceClock(9000);
  active.send({});
  const reopened = await server.accept(watch);
  assert.deepEqual([silent.isCancelled, active.isCancelled], [true, false]);
  assert.equal(reopened.request.start.value, "1");
  assert.equal(server.sockets.length, 1);
  for (const call of [active, reopened]) call.succeed();
  await Promise.all(results);
});

test("a move is resent if a heartbeat names its decision, until a reset", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const updates = Array.fromAsync(client.matches.watch({ matchId: "match" }));
  const stream = await server.accept(watch);
  const sendHeartbeat = (id: string) =>
    stream.send({ kind: { case: "heartbeat", value: { decision: { id } } } });
  const result = client.matches.play({ matchId: "match", decisionId: "first" });
  const original = await server.accept(play);
  original.succeed({ seq: 2 });
  await result;

  sendHeartbeat("first");
  const resent = await server.accept(play);
  resent.succeed({ seq: 2 });
  assert.deepEqual(resent.request, original.request);

  sendHeartbeat("second");
  stream.send({ kind: { case: "reset", value: { historyLost: true } } });
  sendHeartbeat("first");
  stream.succeed();
  await updates;
  await server.advanceClock(100);
  assert.deepEqual(server.pendingCalls, []);
});
