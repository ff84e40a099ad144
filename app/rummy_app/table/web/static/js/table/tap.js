/** Tapping a card selects it, and a double-tap discards it. */

import { byId } from "../dom.js";
import { cardIn } from "./hand.js";
import { discard } from "./moves.js";
import { toggleCard } from "./selection.js";

const DOUBLE_TAP_MS = 350;
const SAME_SPOT_PX = 8;

let first = null;

export function enableTapping() {
  // Not on the cards: the first tap moves its card, perhaps out from under the second.
  byId("felt").addEventListener("click", (event) => {
    const slot = event.target.closest("button.slot");
    const card = slot && cardIn(slot);
    const doubled = first && isSecondTap(event, card) ? first.card : null;
    const { x, y, timeStamp } = event;
    first = card && !doubled ? { card, x, y, timeStamp } : null;
    if (doubled) discard(doubled);
    else if (card) toggleCard(card);
  });
}

/** A browser's count of clicks allows for a slow hand, but iOS gives none, so time counts too. */
function isSecondTap({ detail, x, y, timeStamp }, card) {
  const soon = detail === 2 || timeStamp - first.timeStamp < DOUBLE_TAP_MS;
  return soon && (card === first.card || Math.hypot(x - first.x, y - first.y) < SAME_SPOT_PX);
}
