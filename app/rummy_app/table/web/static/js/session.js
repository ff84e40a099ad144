/** This tab's seat: the latest state from the server, and the requests made from it. */

import { Connection } from "./connection.js";
import {
  amendTicket,
  dropTicket,
  markLeaving,
  savedTickets,
  saveTicket,
  ticketsLeaving,
} from "./tickets.js";

const UNVERSIONED = ["settings", "pause"];

const listeners = [];
let connection = null;

export const session = {
  /** The latest `state` message, or null without a seat. */
  state: null,
  /** Whether a request awaits its answer. */
  waiting: false,
  offline: false,
};

for (const ticket of ticketsLeaving()) sendLeave(new Connection(ticket));

/** Hear one type of message. The listener also gets the state from before it. */
export function on(type, listener) {
  listeners.push({ type, listener });
}

export function sit(ticket) {
  connection?.close();
  saveTicket(ticket);
  connection = new Connection(ticket, receive);
}

/** Take a retry's seat. The ticket of the table that it was taken from is kept, to go back to. */
export function sitAside(ticket) {
  const { state } = session;
  const { tab } = savedTickets();
  const back = state?.retry ? tab?.back : state && tab;
  if (state?.retry) {
    sendLeave(connection);
    connection = null;
  }
  session.state = null;
  sit({ ...ticket, back });
}

/** What proves this tab's seat to the server. */
export const ownTicket = () => connection.ticket;

/** A second request on the same version could only be refused, so it is not sent. */
export function request(type, fields = {}) {
  if (!session.state) return;
  if (UNVERSIONED.includes(type)) connection.send({ type, ...fields });
  else session.waiting ||= connection.send({ type, version: session.state.version, ...fields });
}

export function leave() {
  sendLeave(connection);
  connection = null;
  receive({ type: "closed", reason: null, seat_kept: false });
}

/** Keep asking until the server agrees, even over a reload: a seat left in silence stalls a game. */
function sendLeave(line) {
  markLeaving(line.ticket, true);
  line.onMessage = ({ type, seat_kept }) => {
    if (type === "state") line.send({ type: "leave" });
    if (type !== "closed") return;
    line.close();
    markLeaving(line.ticket, seat_kept);
  };
  line.send({ type: "leave" });
}

function receive(message) {
  const before = session.state;
  session.waiting = false;
  session.offline = message.type === "offline";
  if (message.type === "state") takeIn(message);
  if (message.type === "closed") message.back = standUp(message.seat_kept);
  for (const { type, listener } of listeners) if (type === message.type) listener(message, before);
}

function takeIn(state) {
  session.state = state;
  const names = state.seats.filter(({ yours }) => yours).map(({ name }) => name);
  amendTicket({ name: names.join(" and ") });
}

/** Returns the ticket to go back to, if a retry has ended. */
function standUp(seatKept) {
  connection?.close();
  session.state = null;
  if (seatKept) return null;
  const back = savedTickets().tab?.back;
  dropTicket();
  return back;
}
