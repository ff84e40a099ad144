/** The coach's judgement of a move, in words. */

import { html } from "./dom.js";
import { capitalised, withChips } from "./words.js";

const FACE = /(10|[A2-9JQK])([♣♦♥♠])/g;
const SUITS = { "♣": "C", "♦": "D", "♥": "H", "♠": "S" };

/** What a game's cost is, for a player. */
export const GIVEN_UP = "The winning chance that your moves gave up each round";

export const isFault = ({ grade }) => !["best", "good"].includes(grade);

/** A share of a game won. A small one keeps a decimal, so that it does not read as nothing. */
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.095 ? 1 : 0)}%`;

export function gradeBadge({ grade, cost }) {
  return html(`span.badge.${grade}`, {}, capitalised(grade), cost > 0 && ` −${percent(cost)}`);
}

export function reasonWords(reason) {
  return withChips(reason.replace(FACE, (_, rank, suit) => rank.replace("10", "T") + SUITS[suit]));
}
