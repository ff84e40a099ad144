/** A line that shows for a moment: why a move was refused, or news of the table. */

import { byId, fill } from "./dom.js";

const SHOWN_MS = 4500;

let timer;

export function toast(content) {
  fill(byId("toast"), content);
  clearTimeout(timer);
  if (content) timer = setTimeout(clearToast, SHOWN_MS);
}

export const clearToast = () => toast(null);
