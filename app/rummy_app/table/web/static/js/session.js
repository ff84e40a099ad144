/** This tab's seat: the latest state from the server, and the requests made from it. */

import { Connection } from "./connection.js";
import { StoredRecord } from "./storage.js";

const UNVERSIONED = ["settings", "pause", "leave"];

// Each tab keeps its own ticket, and a new tab falls back on the browser's latest.
const tabTicket = new StoredRecord("seat", "sessionStorage");
const latestTicket = new StoredRecord("seat");

const listeners = [];
let connection = null;

export const session = {
  /** The latest `state` message, or null without a seat. */
  state: null,
  /** Whether a request awaits its answer. */
  waiting: false,
};

/** Hear one type of message. The listener also gets the state from before it. */
export function on(type, listener) {
  listeners.push({ type, listener });
}

export function savedTickets() {
  const valid = (ticket) => (ticket?.token ? ticket : null);
  return { tab: valid(tabTicket.read()), latest: valid(latestTicket.read()) };
}

export function sit(ticket) {
  connection?.close();
  tabTicket.write(ticket);
  latestTicket.write(ticket);
  connection = new Connection(ticket, receive);
}

/** A second request on the same version could only be refused, so it is not sent. */
export function request(type, fields = {}) {
  if (!session.state) return;
  if (UNVERSIONED.includes(type)) connection.send({ type, ...fields });
  else session.waiting ||= connection.send({ type, version: session.state.version, ...fields });
}

export function leave() {
  request("leave");
  receive({ type: "closed", reason: null, seat_kept: false });
}

function receive(message) {
  const before = session.state;
  session.waiting = false;
  if (message.type === "state") session.state = message;
  if (message.type === "closed") standUp(message.seat_kept);
  for (const { type, listener } of listeners) if (type === message.type) listener(message, before);
}

function standUp(seatKept) {
  connection.close();
  session.state = null;
  if (seatKept) return;
  const { tab, latest } = savedTickets();
  if (latest?.token === tab?.token) latestTicket.write({});
  tabTicket.write({});
}
