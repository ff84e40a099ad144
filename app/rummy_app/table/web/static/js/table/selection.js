/** What the player has picked out and not yet played. The server knows nothing of it. */

import { session } from "../session.js";

const listeners = [];

export const selection = {
  cards: [],
  /** The `hint` message: its `move` in notation, and its `reason`. */
  hint: null,
};

export const onSelection = (listener) => listeners.push(listener);

export function select(cards, hint = null) {
  Object.assign(selection, { cards, hint });
  for (const listener of listeners) listener();
}

export function toggleCard(card) {
  const others = selection.cards.filter((other) => other !== card);
  select(others.length < selection.cards.length ? others : [...others, card]);
}

/** The server's legal lay-offs for the one selected card. */
export function selectedLayoffs() {
  const { cards } = selection;
  if (cards.length !== 1) return [];
  return session.state.game.plays.filter(
    (play) => play.meld !== null && play.cards[0] === cards[0],
  );
}
