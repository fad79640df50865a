/** A Connect transport that multiplexes every call on one WebSocket. */

import {
  create,
  type DescMessage,
  type DescMethodStreaming,
  type DescMethodUnary,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import {
  Code,
  ConnectError,
  type StreamResponse,
  type Transport,
  type UnaryResponse,
} from "@connectrpc/connect";
import { CancelScope } from "../cancellation.ts";
import { buildResponse } from "../responses.ts";
import { computeBackoffMs } from "../timing.ts";
import { Connection, type SocketCall } from "./connection.ts";

const SOCKET_PATH = "/v1/socket";
const DEFAULT_IDLE_TIMEOUT_MS = 2000;

type Method<I extends DescMessage, O extends DescMessage> =
  DescMethodUnary<I, O> | DescMethodStreaming<I, O>;
type Requests<I extends DescMessage> = AsyncIterable<MessageInitShape<I>> | [MessageInitShape<I>];

export interface SocketOptions {
  /** How long the socket stays open with no call, which delays a Node process's exit. Default: 2000. */
  idleTimeoutMs?: number;
  /** Default: `new WebSocket(url)`. */
  createSocket?: (url: string) => WebSocket;
}

/** Connects on demand, and reconnects with backoff. It sends no token and retries no call. */
export class SocketTransport implements Transport {
  readonly #url: string;
  readonly #options: SocketOptions;
  #connection: Connection | undefined;
  #firstFailureTime: number | undefined;
  #nextConnectTime = 0;

  /** `baseUrl` is the server's HTTP address, such as "http://127.0.0.1:8080". */
  constructor(baseUrl: string | URL, options: SocketOptions = {}) {
    this.#url = buildSocketUrl(baseUrl);
    this.#options = options;
  }

  async unary<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: MessageInitShape<I>,
  ): Promise<UnaryResponse<I, O>> {
    let message: MessageShape<O> | undefined;
    for await (const response of this.#runCall(method, signal, timeoutMs, header, [input])) {
      message = response;
    }
    if (!message) throw new ConnectError(`${method.name} ended with no response`, Code.Internal);
    return { stream: false, ...buildResponse(method, message) };
  }

  async stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodStreaming<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: AsyncIterable<MessageInitShape<I>>,
  ): Promise<StreamResponse<I, O>> {
    const responses = this.#runCall(method, signal, timeoutMs, header, input);
    return { stream: true, ...buildResponse(method, responses) };
  }

  /** Cancel every open call, and close the socket. A later call opens a new one. */
  close(): void {
    this.#connection?.close(new ConnectError("the transport was closed", Code.Canceled));
  }

  async *#runCall<I extends DescMessage, O extends DescMessage>(
    method: Method<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    requests: Requests<I>,
  ): AsyncGenerator<MessageShape<O>> {
    const metadata = Object.fromEntries(new Headers(header));
    const scope = new CancelScope([signal], timeoutMs);
    try {
      scope.signal.throwIfAborted();
      this.#connection ??= this.#createConnection();
      const call = this.#connection.startCall(
        `/${method.parent.typeName}/${method.name}`,
        metadata,
      );
      scope.signal.addEventListener("abort", () => call.cancel(scope.signal.reason));
      sendRequests(call, method, requests, scope.signal).catch(call.cancel);
      for await (const bytes of call.responses) {
        scope.signal.throwIfAborted();
        yield fromBinary(method.output, bytes);
      }
    } catch (error) {
      throw ConnectError.from(error, Code.Internal);
    } finally {
      scope.close();
    }
  }

  /** The backoff is shared, so that many retrying calls make one connection attempt. */
  #createConnection(): Connection {
    const { createSocket = (url) => new WebSocket(url), idleTimeoutMs } = this.#options;
    return new Connection({
      url: this.#url,
      createSocket,
      connectDelayMs: Math.max(0, this.#nextConnectTime - performance.now()),
      idleTimeoutMs: idleTimeoutMs ?? DEFAULT_IDLE_TIMEOUT_MS,
      onClose: ({ hasFailed, hasResponded }) => {
        this.#connection = undefined;
        if (hasResponded) this.#firstFailureTime = undefined;
        if (!hasFailed) return;
        const now = performance.now();
        this.#firstFailureTime ??= now;
        this.#nextConnectTime = now + computeBackoffMs(now - this.#firstFailureTime);
      },
    });
  }
}

function buildSocketUrl(baseUrl: string | URL): string {
  if (!/^(http|ws)s?:\/\//i.test(String(baseUrl))) {
    throw new TypeError(`baseUrl must start with http:// or https://, got "${baseUrl}"`);
  }
  const { origin, pathname } = new URL(baseUrl);
  const url = origin.replace(/^http/, "ws") + pathname.replace(/\/+$/, "");
  return url.endsWith(SOCKET_PATH) ? url : url + SOCKET_PATH;
}

async function sendRequests<I extends DescMessage, O extends DescMessage>(
  call: SocketCall,
  method: Method<I, O>,
  requests: Requests<I>,
  signal: AbortSignal,
): Promise<void> {
  for await (const request of requests) {
    if (signal.aborted) return;
    const value = toBinary(method.input, create(method.input, request));
    call.send({ case: "message", value });
  }
  if (method.proto.clientStreaming) call.send({ case: "halfClose", value: {} });
}
