/** Cards travel in notation, such as "TD". This is how people read them. */

import { html, svg } from "../dom.js";

export const RANKS = "A23456789TJQK";

const RANK_NAMES = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

export const rankLabel = ([rank]) => (rank === "T" ? "10" : rank);
export const cardName = ([rank, suit]) => `${RANK_NAMES[rank] ?? rank} of ${SUIT_NAMES[suit]}`;
export const cardNames = (cards) => cards.map(cardName).join(", ");

/** A card small enough to stand in a sentence. */
export function cardChip(card) {
  const suit = svg("svg", {}, svg("use", { href: `#suit-${card[1]}` }));
  const label = { role: "img", "aria-label": cardName(card) };
  return html(`span.chip.suit-${card[1]}`, label, rankLabel(card), suit);
}
