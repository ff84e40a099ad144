/** The socket to one seat. It connects again by itself until either side closes it. */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
const CONNECTING_MS = 10_000;
/** How late a heartbeat may be. A lost network closes no socket: it only goes quiet. */
const GRACE_MS = 3000;
const SERVER_STOPPING = 1012;

export class Connection {
  #socket = null;
  #timer;
  #retryMs = FIRST_RETRY_MS;
  #patienceMs;

  /**
   * `onMessage` gets the server's messages, and `{type: "offline", stopped}` when the line drops
   * or cannot be made. `stopped` is whether the server said that it was stopping.
   */
  constructor({ code, token }, onMessage) {
    this.ticket = { code, token };
    this.onMessage = onMessage;
    this.#open();
  }

  /** Whether it was sent. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  close() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #open() {
    this.#socket = new WebSocket(new URL("api/seat", location).href.replace(/^http/, "ws"));
    this.#socket.onopen = () => this.send({ ...this.ticket, heartbeat: true });
    this.#socket.onclose = ({ code }) => this.#retry(code === SERVER_STOPPING);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#patienceMs = CONNECTING_MS;
    this.#awaitMessage();
  }

  #receive(message) {
    const isHeartbeat = message.type === "heartbeat";
    if (isHeartbeat) this.#patienceMs = 1000 * message.seconds + GRACE_MS;
    this.#retryMs = FIRST_RETRY_MS;
    this.#awaitMessage();
    if (!isHeartbeat) this.onMessage(message);
  }

  #awaitMessage() {
    this.#after(this.#patienceMs, () => this.#retry(false));
  }

  #retry(stopped) {
    this.close();
    this.#after(this.#retryMs, () => this.#open());
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.onMessage({ type: "offline", stopped });
  }

  #after(delayMs, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}
