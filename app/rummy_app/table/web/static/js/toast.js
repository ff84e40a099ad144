/** A line that shows for a moment: why a move was refused, or news of the table. */

import { byId, fill } from "./dom.js";

const SHORTEST_MS = 4000;
const MS_PER_LETTER = 70;

const line = byId("toast");
let timer;

addEventListener("resize", placeToast);
addEventListener("click", () => line.dataset.kind === "lasting" && clearToast(), { capture: true });

/** `kind` is `refusal`, `news`, or `lasting` for one that stays until the next click. */
export function toast(content, kind = "refusal") {
  clearToast();
  line.dataset.kind = kind;
  placeToast();
  fill(line, content).showPopover();
  const readingMs = Math.max(SHORTEST_MS, MS_PER_LETTER * line.textContent.length);
  if (kind !== "lasting") timer = setTimeout(clearToast, readingMs);
}

/**
 * It covers the status line, where the player is looking and there is no card. While something
 * else covers that, it keeps to the top of the screen, away from the buttons.
 */
export function placeToast() {
  const status = byId("status").getBoundingClientRect();
  const inView = status.width > 0 && byId("handover").hidden && !byId("dialog").open;
  line.style.cssText = inView ? covering(status) : "";
}

export function clearToast() {
  clearTimeout(timer);
  line.togglePopover(false);
}

function covering({ left, bottom, width, height }) {
  const size = `width: ${width}px; max-width: none; min-height: ${height}px; margin: 0`;
  return `inset: auto auto ${innerHeight - bottom}px ${left}px; ${size}`;
}
