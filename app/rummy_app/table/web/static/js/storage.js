/** Versioned records in the browser's storage, which may be missing, full or blocked. */

import { changed } from "./changes.js";

const FORMAT = 1;
/** Exported sites may share a host, so each keeps its records under its own folder's name. */
const PREFIX =
  "site" in document.documentElement.dataset ? `rummy${new URL(".", location).pathname}` : "rummy.";

addEventListener("storage", changed); // another tab has written
addEventListener("pageshow", changed); // a page that Back brings out of the cache has missed those

export class StoredRecord {
  #key;
  #area;
  /** Edits that storage refused. They hold in this page, and are tried again with the next. */
  #unsaved = [];

  constructor(name, area = "localStorage") {
    this.#key = PREFIX + name;
    this.#area = area;
  }

  /** The record, `{}` if there is none, or null if it is damaged or from a later version. */
  read() {
    const { format, ...record } = this.#parsed() ?? {};
    const stored = format === FORMAT ? record : null;
    return this.#unsaved.reduce((record, edit) => edit(record ?? {}), stored);
  }

  /** Replace whatever is stored. */
  write(record) {
    this.#unsaved = [() => record];
    this.#save();
  }

  /**
   * Store `edit(record)` of the record as it is now, so that what other tabs wrote is kept, as
   * are the fields that `edit` does not return. A later version's record is left untouched.
   */
  update(edit) {
    this.#unsaved.push((record) => ({ ...record, ...edit(record) }));
    if (this.#parsed()?.format > FORMAT) changed();
    else this.#save();
  }

  #save() {
    const text = JSON.stringify({ format: FORMAT, ...this.read() });
    changed();
    try {
      window[this.#area].setItem(this.#key, text);
      this.#unsaved = [];
    } catch {
      // It stays among the unsaved.
    }
  }

  #parsed() {
    try {
      return JSON.parse(window[this.#area].getItem(this.#key) ?? `{"format": ${FORMAT}}`);
    } catch (error) {
      return error instanceof SyntaxError ? null : { format: FORMAT };
    }
  }
}
