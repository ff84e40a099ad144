/** This tab's seat: the latest state from the server, and the requests made from it. */

import { Connection } from "./connection.js";
import {
  amendTicket,
  dropTicket,
  isLeaving,
  markLeaving,
  rememberLeft,
  savedTickets,
  saveTicket,
  ticketsLeaving,
} from "./tickets.js";

const UNVERSIONED = ["settings", "pause", "admit"];
/** These may leave the position as it is, so any state is their answer. */
const IN_PLACE = ["ready", "replace"];
const NOT_SENT = "you are not connected, so that was not played";
const NOT_RECEIVED = "your last move did not reach the table: make it again";

const listeners = [];
let connection = null;

export const session = {
  /** The latest `state` message, or null without a seat. */
  state: null,
  /** The request that awaits its answer, or null. */
  unanswered: null,
  offline: false,
};

for (const ticket of ticketsLeaving()) sendLeave(new Connection(ticket));

/**
 * Hear one type of message. The listener also gets the state from before it. Besides those of the
 * connection there is `answered`, which follows the answer to a request.
 */
export function on(type, listener) {
  listeners.push({ type, listener });
}

export function sit(ticket) {
  connection?.close();
  session.unanswered = null;
  markLeaving(ticket, false);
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

/** It names the position on show, and the server carries it out on no other. */
export function request(type, fields = {}) {
  if (!session.state) return;
  if (UNVERSIONED.includes(type)) return connection.send({ type, ...fields });
  const message = { type, version: session.state.version, ...fields };
  if (session.offline) return tell({ type: "refused", reason: NOT_SENT });
  if (JSON.stringify(message) === JSON.stringify(session.unanswered)) return;
  // If the line has only just dropped, the player is told once it is back.
  session.unanswered = message;
  connection.send(message);
}

export function leave() {
  sendLeave(connection);
  connection = null;
  receive({ type: "closed", reason: null, seat_kept: false });
}

/** Keep asking until the server agrees, even over a reload: a silent seat stalls a game. */
function sendLeave(line) {
  markLeaving(line.ticket, true);
  line.onMessage = ({ type, seat_kept }) => {
    if (!isLeaving(line.ticket)) return line.close(); // the player has come back meanwhile
    if (type === "state") line.send({ type: "leave" });
    if (type !== "closed") return;
    line.close();
    markLeaving(line.ticket, seat_kept);
  };
  line.send({ type: "leave" });
}

function receive(message) {
  const before = session.state;
  const isAnswer = session.unanswered && answers(message, session.unanswered);
  const isLost = session.unanswered && !isAnswer && session.offline && message.type === "state";
  if (isAnswer || isLost || message.type === "closed") session.unanswered = null;
  session.offline = message.type === "offline";
  if (message.type === "state") takeIn(message);
  if (message.type === "closed") message.back = standUp(message.seat_kept);
  tell(message, before);
  if (isLost) tell({ type: "refused", reason: NOT_RECEIVED });
  if (isAnswer) tell({ type: "answered" });
}

/** A state also comes for what others do, such as connecting. */
function answers({ type, version }, request) {
  if (type === "state") return version !== request.version || IN_PLACE.includes(request.type);
  return type === "hint" || type === "refused";
}

function tell(message, before = session.state) {
  for (const { type, listener } of listeners) if (type === message.type) listener(message, before);
}

function takeIn(state) {
  session.state = state;
  const names = state.seats.filter(({ yours }) => yours).map(({ name }) => name);
  amendTicket({ name: names.join(" and ") });
}

/** Returns the ticket to go back to, if a retry has ended. */
function standUp(seatKept) {
  const othersStay = session.state?.devices > 1;
  connection?.close();
  session.state = null;
  if (seatKept) return null;
  if (othersStay) rememberLeft();
  const back = savedTickets().tab?.back;
  dropTicket();
  return back;
}
