import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import type { DescFile } from "@bufbuild/protobuf";
import * as sdk from "../src/index.ts";
import { FakeServer } from "./fake-server.ts";

const { findMatch, cancelSearch } = sdk.MatchmakingService.method;
const { getReview } = sdk.ReviewService.method;
const { watchTournament } = sdk.TournamentService.method;

test("every proto file is exported, and every RPC is a method of a service client", () => {
  const exports: Record<string, unknown> = sdk;
  const methodNames = Object.values(new sdk.Client("http://game.test")).flatMap(Object.keys);
  const fileNames = readdirSync(new URL("../../../proto/goldtower/v1", import.meta.url));
  for (const fileName of fileNames) {
    const file = exports[`file_goldtower_v1_${fileName.replace(".proto", "")}`] as DescFile;
    assert.ok(file, `src/index.ts does not export ${fileName}`);
    for (const { localName } of file.services.flatMap(({ methods }) => methods)) {
      assert.ok(methodNames.includes(localName), `Client has no service with ${localName}`);
    }
  }
});

test("findMatch reports progress and keeps its request id across a reconnect", async (context) => {
  const server = new FakeServer(context);
  const counts: number[] = [];
  const onProgress = ({ playersWaiting }: sdk.SearchProgress) => counts.push(playersWaiting);
  const result = server.createClient().findMatch({}, { onProgress });
  const first = await server.accept(findMatch);
  first.send({ kind: { case: "progress", value: { playersWaiting: 3 } } });
  first.disconnect();
  const second = await server.accept(findMatch);
  second.succeed({ kind: { case: "found", value: { matchId: "match" } } });
  assert.deepEqual([await result, counts], ["match", [3]]);
  assert.ok(first.request.requestId);
  assert.equal(second.request.requestId, first.request.requestId);
});

for (const matchId of ["", "match"]) {
  test(`aborting findMatch cancels the search, which returns "${matchId}"`, async (context) => {
    const server = new FakeServer(context);
    const controller = new AbortController();
    const result = server.createClient().findMatch({}, { signal: controller.signal });
    const search = await server.accept(findMatch);
    controller.abort();
    const cancel = await server.accept(cancelSearch);
    assert.equal(cancel.request.requestId, search.request.requestId);
    cancel.succeed({ matchId });
    if (matchId) assert.equal(await result, matchId);
    else await assert.rejects(result, { code: sdk.Code.Canceled });
  });
}

test("CancelSearch keeps an empty request id, which means every search", async (context) => {
  const server = new FakeServer(context);
  const result = server.createClient().matchmaking.cancelSearch({});
  const call = await server.accept(cancelSearch);
  call.succeed({});
  await result;
  assert.equal(call.request.requestId, "");
});

test("waitForReview polls until the review is computed", async (context) => {
  const server = new FakeServer(context);
  const reports: number[] = [];
  const onProgress = (progress: number) => reports.push(progress);
  const result = server.createClient().waitForReview("match", { onProgress });
  (await server.accept(getReview)).succeed({ progress: 0.5 });
  (await server.accept(getReview)).succeed({ review: { seats: [{}, {}] } });
  assert.deepEqual([(await result).seats.length, reports], [2, [0.5]]);
});

test("watchTournament folds changes, and starts again from a whole one", async (context) => {
  const server = new FakeServer(context);
  const result = Array.fromAsync(server.createClient().watchTournament("cup"), ({ standings }) =>
    standings.map(({ player }) => player?.id).join(""),
  );
  const first = await server.accept(watchTournament);
  first.send({ tournament: { standings: [{ player: { id: "a" }, place: 1 }] } });
  first.send({});
  const standings = [{ index: 0, standing: { player: { id: "b" }, place: 1 } }];
  first.send({ change: { summary: { entrantCount: 2 }, standings } });
  first.disconnect();
  const second = await server.accept(watchTournament);
  second.succeed({ tournament: { standings: [{ player: { id: "c" }, place: 1 }] } });
  assert.deepEqual([await result, second.request.sendChanges], [["a", "ba", "c"], true]);
});

test("watchLobby folds changes, and starts over after a reconnect", async (context) => {
  const server = new FakeServer(context);
  const lobbies = Array.fromAsync(server.createClient().watchLobby(), (lobby) => [
    lobby.rooms.map(({ code, freeSeats }) => `${code}${freeSeats}`).join(),
    lobby.queues.map(({ waiting }) => waiting).join(),
    lobby.online,
  ]);
  const first = await server.accept(sdk.LobbyService.method.watchLobby);
  const rooms = [{ code: "C" }, { code: "D" }, { code: "A", clock: { turnDays: 1 } }];
  first.send({ lobby: { rooms, queues: [{ seats: 2 }, { seats: 3 }], online: 5 } });
  first.send({});
  first.send({ changed: { rooms: [{ code: "C", freeSeats: 1 }, { code: "B" }], online: 6 } });
  first.send({ changed: { queues: [{ seats: 2, waiting: 1 }] }, removedCodes: ["D"] });
  first.disconnect();
  const second = await server.accept(sdk.LobbyService.method.watchLobby);
  second.succeed({ lobby: { online: 1 } });
  assert.ok(second.request.sendChanges);
  assert.deepEqual(await lobbies, [
    ["C0,D0,A0", "0,0", 5],
    ["B0,C1,D0,A0", "0,0", 6],
    ["B0,C1,A0", "1,0", 0],
    ["", "", 1],
  ]);
});
