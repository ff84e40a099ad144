/** The tables in play, kept in the browser's storage. docs/site.md gives the format. */

import { StoredRecord } from "../storage.js";

/** There is more than one only if several tabs have each dealt. */
const MOST_TABLES = 10;

const stored = new StoredRecord("tables");

const listIn = (record) => (Array.isArray(record?.tables) ? record.tables : []);
const without = (code, record) => listIn(record).filter((table) => table?.code !== code);

export const savedTable = (code) => listIn(stored.read()).find((table) => table?.code === code);

export function saveTable(table) {
  stored.update((record) => ({
    tables: [table, ...without(table.code, record)].slice(0, MOST_TABLES),
  }));
}

export const dropTable = (code) => stored.update((record) => ({ tables: without(code, record) }));
