/** One WebSocket, and the calls that are multiplexed on it. */

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { AsyncQueue } from "../async-queue.ts";
import { convertRefusal } from "../errors.ts";
import { SocketFrameSchema } from "../generated/goldtower/v1/socket_pb.ts";
import { SILENCE_TIMEOUT_MS } from "../timing.ts";

/** The server answers a larger frame by closing the socket, which would fail every call. */
const MAX_FRAME_BYTES = 16 * 1024;

type FrameKind = MessageInitShape<typeof SocketFrameSchema>["kind"];
type Timer = ReturnType<typeof setTimeout>;

export interface ConnectionOptions {
  url: string;
  createSocket: (url: string) => WebSocket;
  connectDelayMs: number;
  idleTimeoutMs: number;
  /** `hasFailed` is false if this side closed the connection in good order. */
  onClose: (outcome: { hasFailed: boolean; hasResponded: boolean }) => void;
}

/** An open call. `send` and `cancel` do nothing once it has ended. */
export interface SocketCall {
  responses: AsyncIterable<Uint8Array>;
  send(kind: FrameKind): void;
  cancel(error: unknown): void;
}

export class Connection {
  readonly #options: ConnectionOptions;
  readonly #calls = new Map<number, AsyncQueue<Uint8Array>>();
  readonly #listeners = new AbortController();
  /** The frames that await the handshake, by call id. Undefined once the socket is open. */
  #unsentFrames: Map<number, Uint8Array<ArrayBuffer>[]> | undefined = new Map();
  #socket: WebSocket | undefined;
  #lastCallId = 0;
  #hasResponded = false;
  readonly #connectTimer: Timer;
  #idleTimer: Timer | undefined;
  #silenceTimer: Timer | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.#connectTimer = setTimeout(() => this.#connect(), options.connectDelayMs);
  }

  startCall(method: string, metadata: Record<string, string>): SocketCall {
    const callId = ++this.#lastCallId;
    const responses = new AsyncQueue<Uint8Array>();
    const send = (kind: FrameKind) => this.#sendFrame(callId, kind);
    const cancel = (error: unknown) => this.#cancelCall(callId, error);
    this.#calls.set(callId, responses);
    clearTimeout(this.#idleTimer);
    this.#silenceTimer ??= this.#startSilenceTimer();
    send({ case: "start", value: { method, metadata } });
    return { responses, send, cancel };
  }

  /** Close the socket, and end every open call with `error`. */
  close(error: ConnectError): void {
    if (this.#listeners.signal.aborted) return;
    this.#listeners.abort();
    for (const callId of this.#calls.keys()) this.#endCall(callId, error);
    for (const timer of [this.#connectTimer, this.#idleTimer, this.#silenceTimer]) {
      clearTimeout(timer);
    }
    this.#socket?.close();
    const hasFailed = error.code !== Code.Canceled;
    this.#options.onClose({ hasFailed, hasResponded: this.#hasResponded });
  }

  #connect(): void {
    const { url, createSocket } = this.#options;
    try {
      this.#socket = createSocket(url);
    } catch (error) {
      // For example, an HTTPS page may not open a `ws:` URL. A retry cannot help.
      this.close(ConnectError.from(error, Code.FailedPrecondition));
      return;
    }
    const socket = this.#socket;
    const options = { signal: this.#listeners.signal };
    const fail = (detail: string) =>
      this.close(new ConnectError(`the WebSocket to ${url} ${detail}`, Code.Unavailable));
    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => this.#flushFrames(socket), options);
    socket.addEventListener("message", (event) => this.#receiveFrame(event.data), options);
    socket.addEventListener("error", () => fail("failed"), options);
    socket.addEventListener(
      "close",
      ({ code, reason }) => fail(`closed with code ${code}${reason ? `: ${reason}` : ""}`),
      options,
    );
  }

  #sendFrame(callId: number, kind: FrameKind): void {
    if (!this.#calls.has(callId)) return;
    const frame = toBinary(SocketFrameSchema, create(SocketFrameSchema, { callId, kind }));
    if (frame.length > MAX_FRAME_BYTES) {
      const message = `a frame must be at most ${MAX_FRAME_BYTES} bytes, got ${frame.length}`;
      this.#cancelCall(callId, new ConnectError(message, Code.ResourceExhausted));
    } else if (this.#unsentFrames) {
      this.#unsentFrames.set(callId, [...(this.#unsentFrames.get(callId) ?? []), frame]);
    } else {
      this.#socket?.send(frame);
    }
  }

  #flushFrames(socket: WebSocket): void {
    for (const frame of [...(this.#unsentFrames?.values() ?? [])].flat()) socket.send(frame);
    this.#unsentFrames = undefined;
  }

  #receiveFrame(data: ArrayBuffer): void {
    try {
      const { callId, kind } = fromBinary(SocketFrameSchema, new Uint8Array(data));
      if (kind.case === "message") {
        this.#calls.get(callId)?.push(kind.value);
      } else if (kind.case === "status") {
        this.#endCall(callId, kind.value.code ? convertRefusal(kind.value) : undefined);
      }
    } catch (error) {
      this.close(new ConnectError(`the server sent an invalid frame: ${error}`, Code.Internal));
      return;
    }
    this.#hasResponded = true;
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = this.#calls.size ? this.#startSilenceTimer() : undefined;
  }

  #cancelCall(callId: number, error: unknown): void {
    this.#sendFrame(callId, { case: "cancel", value: {} });
    this.#endCall(callId, error);
  }

  #endCall(callId: number, error: unknown): void {
    this.#calls.get(callId)?.close(error);
    this.#unsentFrames?.delete(callId); // A cancelled call must not take effect later.
    if (this.#calls.delete(callId) && !this.#calls.size) {
      const close = () => this.close(new ConnectError("the WebSocket is idle", Code.Canceled));
      this.#idleTimer = setTimeout(close, this.#options.idleTimeoutMs);
    }
  }

  /**
   * A browser cannot send pings, so only silence reveals a stalled socket. The timer outlives a
   * cancelled call: otherwise, retries after each call timeout would reuse that socket forever.
   */
  #startSilenceTimer(): Timer {
    const message = `the server sent nothing for ${SILENCE_TIMEOUT_MS} ms`;
    const fail = () => this.close(new ConnectError(message, Code.Unavailable));
    return setTimeout(fail, SILENCE_TIMEOUT_MS);
  }
}
