/** The tickets that let this browser back into its seats: a room's code, a token, and notes. */

import { StoredRecord } from "./storage.js";

// Each tab keeps its own ticket, and a new tab falls back on the browser's latest.
const tabTicket = new StoredRecord("seat", "sessionStorage");
const latestTicket = new StoredRecord("seat");
const leaving = new StoredRecord("leaving");
const left = new StoredRecord("left");

export function savedTickets() {
  const valid = (record) => (record.read()?.token ? record.read() : null);
  return { tab: valid(tabTicket), latest: valid(latestTicket), left: valid(left) };
}

export function saveTicket(ticket) {
  tabTicket.write(ticket);
  latestTicket.write(ticket);
  if (savedTickets().left?.token === ticket.token) forgetLeft();
}

/** This tab's seat has gone to a bot, and its ticket is the way to get it back. */
export const rememberLeft = () => left.write(savedTickets().tab ?? {});
export const forgetLeft = () => left.write({});

/** Note something on this tab's ticket. */
export function amendTicket(notes) {
  const { tab } = savedTickets();
  if (Object.entries(notes).some(([name, value]) => tab?.[name] !== value))
    replaceTicket({ ...tab, ...notes });
}

export const dropTicket = () => replaceTicket({});

function replaceTicket(ticket) {
  const { tab, latest } = savedTickets();
  if (latest?.token === tab?.token) latestTicket.write(ticket);
  tabTicket.write(ticket);
}

/** The tickets of seats that were left, of which the server has not yet heard. */
export const ticketsLeaving = () => leaving.read()?.tickets ?? [];
export const isLeaving = (ticket) => ticketsLeaving().some(({ token }) => token === ticket.token);

export function markLeaving(ticket, isPending) {
  if (isPending === isLeaving(ticket)) return;
  const others = ticketsLeaving().filter(({ token }) => token !== ticket.token);
  leaving.write({ tickets: isPending ? [...others, ticket] : others });
}
