/** An in-memory WebSocket server that a test scripts call by call, on a mocked clock. */

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { setImmediate } from "node:timers/promises";
import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import {
  type CallStart,
  Client,
  type ClientOptions,
  type Code,
  type ReasonName,
  SessionSchema,
  SocketFrameSchema,
} from "../src/index.ts";

const TICK_MS = 10;
const MAX_WAIT_MS = 200_000;

interface ReceivedCall {
  socket: FakeSocket;
  callId: number;
  start: CallStart;
  messages: Uint8Array[];
  isCancelled: boolean;
}

class FakeSocket extends EventTarget {
  isClosed = false;
  readonly #calls = new Map<number, ReceivedCall>();
  readonly #onCall: (call: ReceivedCall) => void;

  constructor(onCall: (call: ReceivedCall) => void) {
    super();
    this.#onCall = onCall;
  }

  send(data: Uint8Array): void {
    if (this.isClosed) return;
    const { callId, kind } = fromBinary(SocketFrameSchema, data);
    if (kind.case === "start") {
      const call = { socket: this, callId, start: kind.value, messages: [], isCancelled: false };
      this.#calls.set(callId, call);
      this.#onCall(call);
    }
    const call = this.#calls.get(callId);
    assert.ok(call, `call ${callId} was not started`);
    if (kind.case === "message") call.messages.push(kind.value);
    if (kind.case === "cancel") call.isCancelled = true;
  }

  close(code = 1006, reason = ""): void {
    this.isClosed = true;
    queueMicrotask(() => this.dispatchEvent(new CloseEvent("close", { code, reason })));
  }

  deliver(frame: MessageInitShape<typeof SocketFrameSchema>): void {
    const data = toBinary(SocketFrameSchema, create(SocketFrameSchema, frame)).slice().buffer;
    this.dispatchEvent(new MessageEvent("message", { data }));
  }
}

class ServerCall<I extends DescMessage, O extends DescMessage> {
  readonly #method: { input: I; output: O };
  readonly #call: ReceivedCall;

  constructor(method: { input: I; output: O }, call: ReceivedCall) {
    this.#method = method;
    this.#call = call;
  }

  get requests(): MessageShape<I>[] {
    return this.#call.messages.map((bytes) => fromBinary(this.#method.input, bytes));
  }

  get request(): MessageShape<I> {
    return this.requests[0] ?? assert.fail("the call has no request");
  }

  get token(): string | undefined {
    return this.#call.start.metadata.authorization?.replace("Bearer ", "");
  }

  get isCancelled(): boolean {
    return this.#call.isCancelled;
  }

  send(response: MessageInitShape<O>): void {
    const value = toBinary(this.#method.output, create(this.#method.output, response));
    this.#call.socket.deliver({ callId: this.#call.callId, kind: { case: "message", value } });
  }

  succeed(response?: MessageInitShape<O>): void {
    if (response) this.send(response);
    this.#call.socket.deliver({ callId: this.#call.callId, kind: { case: "status", value: {} } });
  }

  reject(code: Code, reason: ReasonName, metadata: Record<string, string> = {}): void {
    const value = { code, message: `rejected with ${reason}`, reason, metadata };
    this.#call.socket.deliver({ callId: this.#call.callId, kind: { case: "status", value } });
  }

  disconnect(code?: number, reason?: string): void {
    this.#call.socket.close(code, reason);
  }
}

export class FakeServer {
  readonly sockets: FakeSocket[] = [];
  readonly urls: string[] = [];
  /** The calls that `accept` has not returned. */
  readonly pendingCalls: ReceivedCall[] = [];
  isDown = false;
  readonly #context: TestContext;

  constructor(context: TestContext) {
    this.#context = context;
    context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
    context.mock.method(performance, "now", () => Date.now());
  }

  createClient(options: ClientOptions = {}, baseUrl = "http://game.test"): Client {
    const createSocket = (url: string) => {
      const socket = new FakeSocket((call) => this.pendingCalls.push(call));
      this.sockets.push(socket);
      this.urls.push(url);
      if (this.isDown) socket.close();
      else queueMicrotask(() => socket.dispatchEvent(new Event("open")));
      return socket as unknown as WebSocket;
    };
    const client = new Client(baseUrl, { session: buildSession("old"), createSocket, ...options });
    this.#context.after(() => client.close());
    return client;
  }

  async advanceClock(durationMs: number): Promise<void> {
    await setImmediate();
    for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += TICK_MS) {
      this.#context.mock.timers.tick(TICK_MS);
      await setImmediate();
    }
  }

  /** Advance the clock until the next call arrives, which must be to `method`. */
  async accept<I extends DescMessage, O extends DescMessage>(
    method: DescMethod & { input: I; output: O },
  ): Promise<ServerCall<I, O>> {
    const deadline = Date.now() + MAX_WAIT_MS;
    await setImmediate();
    while (!this.pendingCalls.length && Date.now() < deadline) await this.advanceClock(TICK_MS);
    const call = this.pendingCalls.shift() ?? assert.fail(`${method.name} was not called`);
    assert.equal(call.start.method, `/${method.parent.typeName}/${method.name}`);
    return new ServerCall<I, O>(method, call);
  }
}

export function buildSession(accessToken: string, player = { id: "alice", guest: true }) {
  return create(SessionSchema, { player, accessToken, refreshToken: `refresh-${accessToken}` });
}
