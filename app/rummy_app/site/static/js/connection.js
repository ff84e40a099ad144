/** In place of the socket to a seat: a table in this page, which sends the same messages. */

import { onChange } from "./changes.js";
import { keepForOffline } from "./local/offline.js";
import { handle } from "./local/requests.js";
import { Room } from "./local/room.js";
import { dropTable, savedTable, saveTable } from "./local/saved.js";
import { loadBots, randomId, UnfetchedError, withPresentBots } from "./local/setup.js";
import { snapshot } from "./local/snapshot.js";

const NO_SUCH_TABLE = 404;

export class Connection {
  /** Saved with the table. Two tabs would each move its bots, so the latest to open it has it. */
  #holder = randomId();
  #room = null;
  #isOpen = true;

  constructor({ code, token }, onMessage) {
    this.ticket = { code, token };
    this.onMessage = onMessage;
    onChange(() => this.#giveWay());
    this.#sit().catch((error) => {
      const isKept = error instanceof UnfetchedError;
      this.#end(isKept ? error.message : `the saved game is damaged: ${error.message}`, isKept);
    });
  }

  /** Whether it was sent. */
  send(request) {
    this.#giveWay();
    if (!this.#room) return false;
    if (request.type === "move") keepForOffline();
    if (request.type === "leave") this.#leave();
    else handle(this.#room, request).then((answer) => answer && this.#deliver(answer));
    return true;
  }

  close() {
    this.#isOpen = false;
    this.#stop();
  }

  async #sit() {
    const { code } = this.ticket;
    const bots = savedTable(code) && (await loadBots(withPresentBots(savedTable(code))));
    const saved = savedTable(code); // another tab may have played on meanwhile
    if (!this.#isOpen) return;
    if (!saved) return this.#end("that game has been closed", false, NO_SUCH_TABLE);
    this.#room = new Room(withPresentBots(saved), bots, (room) => {
      saveTable({ code, holder: this.#holder, ...room.saved });
      this.#deliver(snapshot(room, code));
    });
    this.#room.refresh();
  }

  #leave() {
    dropTable(this.ticket.code);
    this.#end("you left the table", false);
  }

  #giveWay() {
    const saved = this.#room && savedTable(this.ticket.code);
    if (saved && saved.holder !== this.#holder)
      this.#end("this game is now open in another tab: reload to bring it back here", true);
  }

  #end(reason, seat_kept, status) {
    this.#stop();
    this.#deliver({ type: "closed", reason, seat_kept, status });
  }

  #stop() {
    this.#room?.close();
    this.#room = null;
  }

  /** As from a socket: never during the request, and sharing nothing with the table. */
  #deliver(message) {
    const copy = structuredClone(message);
    queueMicrotask(() => this.#isOpen && this.onMessage?.(copy));
  }
}
