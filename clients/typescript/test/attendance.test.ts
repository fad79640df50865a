import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { Code, MatchService, ViewSchema } from "../src/index.ts";
import { FakeServer } from "./fake-server.ts";

const { attend, play } = MatchService.method;
const PLAYED = { reply: { outcome: { case: "played", value: { seq: 2 } } } } as const;

function buildView(decisionId: string, legalMoves = [{ text: "roll" }]) {
  return create(ViewSchema, {
    matchId: "match",
    decision: { id: decisionId },
    game: { legalMoves },
  });
}

async function openAttendance(context: TestContext) {
  const server = new FakeServer(context);
  const match = server.createClient().attend({ matchId: "match" });
  return { server, match, stream: await server.accept(attend) };
}

test("each decision is yielded once, and again after a reset", async (context) => {
  const { match, stream } = await openAttendance(context);
  for (const view of [buildView("a"), buildView("a"), buildView("rival", []), buildView("b")]) {
    stream.send({ update: { view } });
  }
  stream.succeed({ update: { view: buildView("b"), kind: { case: "reset", value: {} } } });
  const views = await Array.fromAsync(match.decisions());
  assert.deepEqual(
    views.map(({ decision }) => decision.id),
    ["a", "b", "b"],
  );
});

test("a resumed stream has the cursor and only the unanswered move", async (context) => {
  const { server, match, stream } = await openAttendance(context);
  const results = ["a", "b"].map((id) => match.play(buildView(id), "roll"));
  await server.advanceClock(0);
  stream.send({ ...PLAYED, update: { cursor: "2" } });
  stream.disconnect();
  const resumed = await server.accept(attend);
  const [opening, ...moves] = resumed.requests;
  assert.equal(opening?.kind.case === "watch" && opening.kind.value.start.value, "2");
  assert.deepEqual(moves, stream.requests.slice(2));
  resumed.send({ reply: { outcome: { case: "played", value: { seq: 3 } } } });
  assert.deepEqual(await Promise.all(results), [2, 3]);
});

test("a rejected move throws, and the stream stays open", async (context) => {
  const { server, match, stream } = await openAttendance(context);
  const result = match.play(buildView("a"), "roll");
  await server.advanceClock(0);
  const value = { code: Code.Aborted, reason: "STALE_DECISION" };
  stream.send({ reply: { outcome: { case: "refusal", value } } });
  await assert.rejects(result, { name: "ServiceError", ...value });
  assert.equal(stream.isCancelled, false);
});

for (const code of [Code.Unavailable, Code.Unauthenticated, undefined]) {
  test(`a move falls back to Play after ${code ? Code[code] : "the stream ends"}`, async (context) => {
    const { server, match, stream } = await openAttendance(context);
    const result = match.play(buildView("a"), "roll");
    await server.advanceClock(0);
    if (code) stream.send({ reply: { outcome: { case: "refusal", value: { code } } } });
    else stream.succeed();
    const call = await server.accept(play);
    call.succeed({ seq: 9 });
    assert.equal(await result, 9);
    assert.deepEqual(call.request, stream.requests[1]?.kind.value);
  });
}

test("a move that was acknowledged on the stream and lost is resent", async (context) => {
  const { server, match, stream } = await openAttendance(context);
  const result = match.play(buildView("a"), "roll");
  await server.advanceClock(0);
  stream.send(PLAYED);
  await result;
  stream.send({ update: { kind: { case: "heartbeat", value: { decision: { id: "a" } } } } });
  assert.deepEqual((await server.accept(play)).request, stream.requests[1]?.kind.value);
});

test("close ends the iteration and cancels the stream", async (context) => {
  const { match, stream } = await openAttendance(context);
  const updates = Array.fromAsync(match);
  match.close();
  assert.deepEqual(await updates, []);
  assert.ok(stream.isCancelled);
});

test("a rejected stream throws from the iteration", async (context) => {
  const { match, stream } = await openAttendance(context);
  stream.reject(Code.PermissionDenied, "NOT_IN_MATCH");
  await assert.rejects(Array.fromAsync(match), { reason: "NOT_IN_MATCH" });
});
