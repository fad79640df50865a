// The one socket to the gateway, replaced whenever it closes or falls silent.

const SILENCE_MS = 12_000; // Two missed keepalives, and a little more.
const CHECK_MS = 1000;
const MAX_BACKOFF_MS = 4000;

let socket = null;
let listener = null;
let lastReceived = 0;
let failures = 0;
let nextTry = null;
let tabLimit = null;

/** Keeps a socket open. `onDown` is given the limit on tabs, if that is why there is none. */
export function keepSocket({ onOpen, onMessage, onDown }) {
  listener = { onOpen, onMessage, onDown };
  reconnect();
  addEventListener("online", reconnect);
  // After a laptop sleeps, its socket can look open but be dead.
  setInterval(() => Date.now() - lastReceived > SILENCE_MS && giveUp(), CHECK_MS);
}

export function reconnect() {
  drop();
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = listener.onOpen;
  socket.onmessage = receive;
  socket.onclose = giveUp;
}

/** Sends a message if the socket is open, and returns whether it was. */
export function send(message) {
  const isOpen = socket?.readyState === WebSocket.OPEN;
  if (isOpen) socket.send(JSON.stringify(message));
  return isOpen;
}

function receive({ data }) {
  [lastReceived, failures, tabLimit] = [Date.now(), 0, null];
  listener.onMessage(JSON.parse(data));
}

function drop() {
  clearTimeout(nextTry);
  lastReceived = Date.now();
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  socket = null;
}

function giveUp() {
  drop();
  listener.onDown(tabLimit);
  if (failures) askForTabLimit();
  const pause = Math.min(MAX_BACKOFF_MS, 250 * 2 ** failures++);
  nextTry = setTimeout(reconnect, pause * (0.5 + Math.random() / 2));
}

async function askForTabLimit() {
  const limit = await fetch("socket/limit")
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!failures) return; // A socket has connected meanwhile.
  tabLimit = limit;
  listener.onDown(tabLimit);
}
