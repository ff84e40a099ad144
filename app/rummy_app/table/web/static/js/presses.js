/**
 * Keeps a press that was meant for one screen from landing on the next.
 *
 * Whatever changes the meaning of a press calls `screenChanged`. Two kinds are then dropped:
 * one that repeats a press made before the change, as the tail of a double-click does, and one
 * that comes too soon after a screen that nobody asked for to be an answer to it.
 */

const REPEAT_MS = 500;
const SAME_SPOT_PX = 24;
const SETTLE_MS = 800;

const CONFIRMING = [" ", "Enter"];
/** These never do harm, and are pressed in runs. */
const UNGUARDED = /^(Arrow|Tab|Escape)/;

let screen = 0;
let settling = null;
let press = null;

/** `unbidden` is the element that has come up by itself, if one has. */
export function screenChanged(unbidden = null) {
  screen += 1;
  if (!unbidden) return;
  stopSettling();
  const timer = setTimeout(stopSettling, SETTLE_MS);
  settling = { element: unbidden, until: performance.now() + SETTLE_MS, timer };
  unbidden.toggleAttribute("data-settling", true);
}

function stopSettling() {
  clearTimeout(settling?.timer);
  settling?.element.removeAttribute("data-settling");
}

export function guardPresses() {
  const listen = (types, listener) =>
    types.forEach((type) => addEventListener(type, listener, { capture: true }));
  listen(["pointerdown", "keydown"], begin);
  listen(["pointerdown", "keydown", "mousedown", "click", "keyup"], dropIfStray);
  // A screen reader's click comes with no press, and must not be judged by the last one.
  listen(["click", "keyup"], () => press && (press.over = true));
}

function begin(event) {
  const { key, x, y, timeStamp } = event;
  const repeated = press !== null && repeats(event);
  // Someone who keeps pressing has not seen the new screen, however long they go on.
  const meantFor = repeated ? press.meantFor : screen - Number(isTooSoon(event));
  press = UNGUARDED.test(key) ? null : { key, x, y, timeStamp, repeated, meantFor };
}

function repeats({ key, x, y, repeat, timeStamp }) {
  const same = key ? key === press.key : Math.hypot(x - press.x, y - press.y) < SAME_SPOT_PX;
  return same && (repeat || timeStamp - press.timeStamp < REPEAT_MS);
}

function isTooSoon({ key, timeStamp }) {
  if (key && !CONFIRMING.includes(key)) return false;
  return timeStamp < settling?.until && settling.element.offsetWidth > 0;
}

function dropIfStray(event) {
  const stale = press && !press.over && press.repeated && press.meantFor !== screen;
  if (!stale && !isTooSoon(event)) return;
  event.preventDefault();
  event.stopPropagation();
}
