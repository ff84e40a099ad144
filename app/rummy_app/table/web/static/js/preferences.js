/** What this browser remembers about its player. */

import { onChange } from "./changes.js";
import { StoredRecord } from "./storage.js";

const USUAL = {
  name: "",
  muted: false,
  fourColours: false,
  pace: "normal",
  sort: "suit",
  coach: false,
  /** By name, those that the player set. The others are the preset's. */
  houseRules: {},
  /** Gin's are kept apart, since one game's choices would upset the other. */
  ginHouseRules: {},
};

const stored = new StoredRecord("preferences");

/** Each is read from storage when it is used, since any tab may have changed it. */
export const preferences = new Proxy({}, { get: (_, name) => sound(stored.read())[name] });

colourSuits();
onChange(colourSuits);

/** `changes` holds new values by name, or is a function that makes them from the present ones. */
export function prefer(changes) {
  stored.update((record) => (typeof changes === "function" ? changes(sound(record)) : changes));
}

function colourSuits() {
  document.documentElement.classList.toggle("four-colours", preferences.fourColours);
}

function sound(record) {
  const fits = ([name, value]) => value !== null && typeof value === typeof USUAL[name];
  return { ...USUAL, ...Object.fromEntries(Object.entries(record ?? {}).filter(fits)) };
}
