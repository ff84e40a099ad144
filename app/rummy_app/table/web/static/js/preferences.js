/** What this browser remembers about its player. */

import { StoredRecord } from "./storage.js";

const stored = new StoredRecord("preferences");

export const preferences = {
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

for (const [name, value] of Object.entries(stored.read() ?? {})) {
  if (value !== null && typeof value === typeof preferences[name]) preferences[name] = value;
}
colourSuits();

export function prefer(changes) {
  stored.write(Object.assign(preferences, changes));
  colourSuits();
}

function colourSuits() {
  document.documentElement.classList.toggle("four-colours", preferences.fourColours);
}
