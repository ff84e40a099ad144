/** The tickets that let this browser back into its seats: a room's code, a token, and notes. */

import { StoredRecord } from "./storage.js";

// Each tab keeps its own ticket, and a new tab falls back on the browser's latest.
const tabTicket = new StoredRecord("seat", "sessionStorage");
const latestTicket = new StoredRecord("seat");
const leaving = new StoredRecord("leaving");

export function savedTickets() {
  const valid = (ticket) => (ticket?.token ? ticket : null);
  return { tab: valid(tabTicket.read()), latest: valid(latestTicket.read()) };
}

export function saveTicket(ticket) {
  tabTicket.write(ticket);
  latestTicket.write(ticket);
}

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

export function markLeaving(ticket, isLeaving) {
  const others = ticketsLeaving().filter(({ token }) => token !== ticket.token);
  leaving.write({ tickets: isLeaving ? [...others, ticket] : others });
}
