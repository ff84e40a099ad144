/** Versioned records in the browser's storage, which may be missing, full or blocked. */

const FORMAT = 1;

export class StoredRecord {
  #key;
  #area;
  #unsaved = null;

  constructor(name, area = "localStorage") {
    this.#key = `rummy.${name}`;
    this.#area = area;
  }

  /** The record, `{}` if there is none, or null if it is damaged or from a later version. */
  read() {
    const text = this.#unsaved ?? this.#text();
    if (text === null) return {};
    try {
      const { format, ...record } = JSON.parse(text);
      return format === FORMAT ? record : null;
    } catch {
      return null;
    }
  }

  write(record) {
    const text = JSON.stringify({ format: FORMAT, ...record });
    try {
      window[this.#area].setItem(this.#key, text);
      this.#unsaved = null;
    } catch {
      this.#unsaved = text; // good until the page closes
    }
  }

  #text() {
    try {
      return window[this.#area].getItem(this.#key);
    } catch {
      return null;
    }
  }
}
