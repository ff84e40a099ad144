/** A line that shows for a moment: why a move was refused, or news of the table. */

import { byId, fill } from "./dom.js";

const SHOWN_MS = 4000;

const line = byId("toast");
let timer;

export function toast(content) {
  clearToast();
  // At the table it covers the status line, where the player is looking, and hides no card.
  const status = byId("status").getBoundingClientRect();
  line.style.cssText = status.width ? covering(status) : "";
  fill(line, content).showPopover();
  timer = setTimeout(clearToast, SHOWN_MS);
}

export function clearToast() {
  clearTimeout(timer);
  line.togglePopover(false);
}

function covering({ left, bottom, width, height }) {
  const size = `width: ${width}px; max-width: none; min-height: ${height}px; margin: 0`;
  return `inset: auto auto ${innerHeight - bottom}px ${left}px; ${size}`;
}
