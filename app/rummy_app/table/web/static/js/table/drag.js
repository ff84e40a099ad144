/** Dragging a card along the hand, on to a meld, or to the discard pile. */

import { byId } from "../dom.js";
import { cardIn, placeCard, slots } from "./hand.js";
import { likeness } from "./motion.js";
import { discard } from "./moves.js";
import { select, selection } from "./selection.js";

const SLACK_PX = 10;

const hand = byId("hand");

export function enableDragging() {
  hand.addEventListener("pointerdown", (press) => {
    const slot = press.target.closest("button");
    if (slot && press.isPrimary && press.button === 0) follow(slot, press);
  });
}

function follow(slot, press) {
  const listening = new AbortController();
  const listen = (type, listener) => {
    const ownPointer = (event) => event.pointerId === press.pointerId && listener(event);
    addEventListener(type, ownPointer, { signal: listening.signal });
  };
  let ghost = null;

  listen("pointermove", (event) => {
    const [dx, dy] = [event.x - press.x, event.y - press.y];
    if (!ghost && Math.hypot(dx, dy) < SLACK_PX) return;
    ghost ??= lift(slot);
    ghost.style.translate = `${dx}px ${dy}px`;
    hover(slot, event);
  });

  const release = (event) => {
    listening.abort();
    if (!ghost) return;
    ghost.remove();
    slot.classList.remove("lifted");
    if (event.type === "pointerup") drop(cardIn(slot), event);
    swallowClick();
  };
  listen("pointerup", release);
  listen("pointercancel", release);
}

function lift(slot) {
  const ghost = likeness(slot.firstChild);
  slot.classList.add("lifted");
  return ghost;
}

function hover(slot, { x, y }) {
  const card = cardIn(slot);
  if (!slot.isConnected) return; // the countdown played it
  if (y < hand.getBoundingClientRect().top) {
    if (selection.cards.join() !== card) select([card]); // which shows the melds that it fits
    return;
  }
  const place = slots().findLastIndex((other) => other.getBoundingClientRect().left <= x);
  if (slots()[Math.max(place, 0)] !== slot) placeCard(card, place);
}

function drop(card, { x, y }) {
  const under = document.elementFromPoint(x, y);
  if (under?.closest("#discards")) discard(card);
  else under?.closest(".target, .meld")?.click();
}

/** The click that ends a drag is not a tap. */
function swallowClick() {
  const swallow = (event) => event.stopPropagation();
  hand.addEventListener("click", swallow, { capture: true });
  setTimeout(() => hand.removeEventListener("click", swallow, { capture: true }));
}
