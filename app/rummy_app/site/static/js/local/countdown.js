/** The turn clock. It calls `onExpiry` once it has run for the seconds that it was set to. */
export class Countdown {
  #onExpiry;
  #left = null;
  #since;
  #timer = null;

  constructor(onExpiry) {
    this.#onExpiry = onExpiry;
  }

  get running() {
    return this.#timer !== null;
  }

  /** Seconds, or null while it is not set. */
  get left() {
    if (!this.running) return this.#left;
    return Math.max(0, this.#left - (performance.now() - this.#since) / 1000);
  }

  set(seconds) {
    this.pause();
    this.#left = seconds;
  }

  run() {
    if (this.#left === null || this.running) return;
    this.#since = performance.now();
    this.#timer = setTimeout(() => {
      this.set(null);
      this.#onExpiry();
    }, 1000 * this.#left);
  }

  pause() {
    this.#left = this.left;
    clearTimeout(this.#timer);
    this.#timer = null;
  }
}
