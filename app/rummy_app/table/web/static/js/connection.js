/** The socket to one seat. It connects again by itself until either side closes it. */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
const SILENCE_MS = 10_000;

export class Connection {
  #socket = null;
  #timer;
  #retryMs = FIRST_RETRY_MS;

  /** `onMessage` gets the server's messages, and `{type: "offline"}` when the line drops. */
  constructor({ code, token }, onMessage) {
    this.ticket = { code, token };
    this.onMessage = onMessage;
    this.#open();
  }

  /** Whether it was sent. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    // Every request is answered. A phone that slept finds its socket dead only by the silence.
    this.#after(SILENCE_MS, () => this.#retry());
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
    this.#socket.onopen = () => this.send(this.ticket);
    this.#socket.onclose = () => this.#retry();
    this.#socket.onmessage = ({ data }) => {
      clearTimeout(this.#timer);
      this.#retryMs = FIRST_RETRY_MS;
      this.onMessage(JSON.parse(data));
    };
  }

  #retry() {
    this.close();
    this.#after(this.#retryMs, () => this.#open());
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.onMessage({ type: "offline" });
  }

  #after(delayMs, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}
