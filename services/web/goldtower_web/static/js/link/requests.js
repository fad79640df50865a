// Requests to the gateway. Any that is unanswered when the socket is replaced is sent again.

import { onChangeInAnotherTab } from "../storage.js";
import { announcePlayer, saveSession, session } from "./session.js";
import { keepSocket, reconnect, send } from "./socket.js";

const RETRY_MS = 1000;
const RESUME_ID = 0;
const MAX_TEXT_LENGTH = 2048;
const MAX_ARGUMENT_BYTES = 7168; // Bytes. The gateway closes the socket at 8 KiB.

/** The error of a refused call. `token` is the access token that the call was sent with. */
export class Refusal extends Error {
  constructor({ reason, message = "", translations = {}, details = {} }, token) {
    super(message);
    Object.assign(this, { reason, translations, details, token });
  }
}

const unanswered = new Map();
let lastId = RESUME_ID;
let reportLinkState = null;
let showRecoveryCode = null;
let gatewayToken; // The access token that the gateway holds for this socket.

export function keepConnected(onLinkState) {
  reportLinkState = onLinkState;
  keepSocket({
    onOpen: resumeAndResend,
    onMessage: receive,
    onDown: (limit) => onLinkState(false, limit),
  });
  onChangeInAnotherTab("session", followOtherTabs);
}

export function onRecoveryCode(listener) {
  showRecoveryCode = listener;
}

/** Adopts the stored session. It reconnects first, so that new calls have the new tokens. */
export function followOtherTabs() {
  if (session()?.access_token !== gatewayToken) reconnect();
  announcePlayer({ inAnotherTab: true });
}

/**
 * Sends a call, and resolves to its result. A stream's items go to `onItem`.
 * `parameters` is read each time that the call is sent, so a stream can move its cursor on.
 * With a `playerId`, the gateway makes the call as that player or not at all.
 */
export function request(call, parameters = {}, { onItem, signal, playerId } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    if (isTooLong(parameters)) throw new Refusal({ reason: "TOO_LONG" });
    const id = ++lastId;
    unanswered.set(id, { call, parameters, playerId, onItem, resolve, reject });
    signal?.addEventListener("abort", () => {
      if (unanswered.delete(id)) send({ id });
      reject(signal.reason);
    });
    sendCall(id);
  });
}

const isTooLong = (parameters) =>
  Object.values(parameters).some((value) => value?.length > MAX_TEXT_LENGTH) ||
  new TextEncoder().encode(JSON.stringify(parameters)).length > MAX_ARGUMENT_BYTES;

function resumeAndResend() {
  gatewayToken = session()?.access_token;
  if (session()) {
    const { access_token, refresh_token, player } = session();
    send({ id: RESUME_ID, call: "resume", arguments: { access_token, refresh_token, player } });
  }
  for (const id of unanswered.keys()) sendCall(id);
}

function receive(message) {
  if ("session" in message) {
    gatewayToken = message.session?.access_token;
    saveSession(message.session);
  }
  if (message.recovery_code) showRecoveryCode(message.recovery_code);
  const waiting = unanswered.get(message.id);
  if (message.error?.reason === "UNREACHABLE" && waiting) {
    waiting.isStuck = true;
    waiting.retry = setTimeout(() => sendCall(message.id), RETRY_MS);
  } else if (waiting) {
    deliver(message, waiting);
  }
  reportLinkState(message.linked && ![...unanswered.values()].some((each) => each.isStuck));
}

function deliver(message, waiting) {
  waiting.isStuck = false;
  if ("item" in message) return waiting.onItem(message.item);
  unanswered.delete(message.id);
  if (message.error) waiting.reject(new Refusal(message.error, waiting.token));
  else waiting.resolve(message.result);
}

function sendCall(id) {
  const waiting = unanswered.get(id);
  if (!waiting) return;
  clearTimeout(waiting.retry);
  const { call, parameters, playerId, again } = waiting;
  if (send({ id, call, arguments: parameters, player_id: playerId, again }))
    Object.assign(waiting, { again: true, token: gatewayToken });
}
