/** The player's cards. */

import { cardBack, fullCard } from "../cards/art.js";
import { cardName } from "../cards/notation.js";
import { byId, html, redrawList, setAttributes } from "../dom.js";
import { session } from "../session.js";
import { withMotion } from "./motion.js";
import { cycleSort, meldMarks, moveCard, orderedHand } from "./order.js";
import { isLit, selection } from "./selection.js";

const hand = byId("hand");
let drawn = null;
let keyboardPlace = 0;

hand.addEventListener("focusin", ({ target }) => (keyboardPlace = slots().indexOf(target)));

export function renderHand({ game }) {
  const { view } = game;
  if (game.covered) {
    const places = [...Array(view.hand_sizes[view.seat]).keys()];
    fan(redrawList(hand, places, () => html("span.slot", {}, cardBack())));
    return;
  }
  const focusedPlace = slots().indexOf(document.activeElement);
  const cards = orderedHand(game);
  const buttons = fan(redrawList(hand, cards, slot));
  // The keyboard's place outlives the card that was played from it.
  if (focusedPlace >= 0 && !hand.contains(document.activeElement)) focusPlace(focusedPlace);
  const tabStop = Math.max(buttons.indexOf(document.activeElement), 0);
  buttons.forEach((button, place) => {
    const marks = meldMarks(cards, place, game.holding);
    setAttributes(button, {
      ...marks,
      "aria-description": marks["data-melded"] ? "in a meld" : "",
      "aria-pressed": selection.cards.includes(cards[place]),
      "data-lit": isLit(cards[place]),
      "data-new": cards[place] === drawn && game.can_move,
      tabindex: place === tabStop ? 0 : -1,
    });
  });
}

/** Mark the card that this turn's draw brought, or none. */
export function markDrawn(card) {
  drawn = card;
}

export const slots = () => [...hand.querySelectorAll("button")];
export const cardIn = (button) => button.firstChild.dataset.card;

export function focusPlace(place) {
  const buttons = slots();
  buttons[Math.min(Math.max(place, 0), buttons.length - 1)]?.focus();
}

/** Bring the focus back to where it left the hand. */
export const refocusHand = () => focusPlace(keyboardPlace);

export function placeCard(card, place) {
  moveCard(session.state.game, card, place);
  withMotion(() => renderHand(session.state));
}

export function sortHand() {
  cycleSort(session.state.game);
  withMotion(() => renderHand(session.state));
}

function slot(card) {
  return html("button.slot", { "aria-label": cardName(card) }, fullCard(card));
}

function fan(elements) {
  const middle = (elements.length - 1) / 2;
  elements.forEach((element, place) => element.style.setProperty("--from-middle", place - middle));
  return elements;
}
