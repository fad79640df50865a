import assert from "node:assert/strict";
import { test } from "node:test";
import { AccountService, Code, LobbyService, MatchService } from "../src/index.ts";
import { buildSession, FakeServer } from "./fake-server.ts";

const { refreshSession, changePassword, register, deleteAccount } = AccountService.method;
const { getLiveMatch } = MatchService.method;
const { watchLobby } = LobbyService.method;

test("concurrent calls and streams share one refresh, which is reported", async (context) => {
  const server = new FakeServer(context);
  const savedTokens: unknown[] = [];
  const client = server.createClient({
    onSessionChange: (session) => savedTokens.push(session?.accessToken),
  });
  const result = client.matches.getLiveMatch({});
  const call = await server.accept(getLiveMatch);
  const responses = Array.fromAsync(client.lobby.watchLobby({}));
  for (const each of [call, await server.accept(watchLobby)]) {
    each.reject(Code.Unauthenticated, "TOKEN_EXPIRED");
  }
  const refresh = await server.accept(refreshSession);
  assert.equal(refresh.request.refreshToken, "refresh-old");
  refresh.succeed({ session: buildSession("new") });
  for (const retry of [await server.accept(getLiveMatch), await server.accept(watchLobby)]) {
    assert.equal(retry.token, "new");
    retry.succeed({});
  }
  await Promise.all([result, responses]);
  assert.deepEqual(savedTokens, ["new"]);
});

test("a rejected refresh fails the call", async (context) => {
  const server = new FakeServer(context);
  const result = server.createClient().matches.getLiveMatch({});
  (await server.accept(getLiveMatch)).reject(Code.Unauthenticated, "TOKEN_EXPIRED");
  (await server.accept(refreshSession)).reject(Code.Unauthenticated, "NOT_SIGNED_IN");
  await assert.rejects(result, { reason: "NOT_SIGNED_IN" });
});

test("a call revoked by a password change is retried with the new session", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const results = [client.accounts.changePassword({}), client.matches.getLiveMatch({})];
  const change = await server.accept(changePassword);
  (await server.accept(getLiveMatch)).reject(Code.Unauthenticated, "NOT_SIGNED_IN");
  await server.advanceClock(1000);
  change.succeed({ session: buildSession("new") });
  const retry = await server.accept(getLiveMatch);
  retry.succeed({});
  await Promise.all(results);
  assert.equal(retry.token, "new");
});

test("a call that changes the session can itself refresh it", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const result = client.accounts.deleteAccount({});
  (await server.accept(deleteAccount)).reject(Code.Unauthenticated, "TOKEN_EXPIRED");
  (await server.accept(refreshSession)).succeed({ session: buildSession("new") });
  (await server.accept(deleteAccount)).succeed({});
  await result;
  assert.equal(client.session, undefined);
});

test("a refresh neither overwrites nor uses another player's session", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  const result = client.matches.getLiveMatch({});
  (await server.accept(getLiveMatch)).reject(Code.Unauthenticated, "TOKEN_EXPIRED");
  const refresh = await server.accept(refreshSession);
  client.session = buildSession("other", { id: "bob", guest: false });
  refresh.succeed({ session: buildSession("new") });
  await assert.rejects(result, { reason: "TOKEN_EXPIRED" });
  assert.equal(client.session.accessToken, "other");
});

test("Register sends only a guest's token", async (context) => {
  const server = new FakeServer(context);
  const client = server.createClient();
  for (const expectedToken of ["old", undefined]) {
    const result = client.accounts.register({});
    const call = await server.accept(register);
    call.succeed({ session: buildSession("account", { id: "alice", guest: false }) });
    await result;
    assert.equal(call.token, expectedToken);
  }
});
