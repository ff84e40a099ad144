/** What the player has picked out and not yet played. The server knows nothing of it. */

import { session } from "../session.js";

const listeners = [];

export const selection = {
  cards: [],
  /** The `hint` message, or a guided round's lesson: a `move` in notation, and the cards `lit`. */
  hint: null,
};

export const onSelection = (listener) => listeners.push(listener);

export function select(cards, hint = null) {
  const lesson = session.state?.game?.lesson;
  Object.assign(selection, { cards, hint: lesson?.move ? lesson : hint });
  for (const listener of listeners) listener();
}

/** Whether the hint or the lesson on show is about this card of the hand. */
export const isLit = (card) => Boolean(selection.hint?.lit?.includes(card));

/** No move in Gin takes more than one card, so there a card takes the last one's place. */
export function toggleCard(card) {
  const others = session.state.knocking ? [] : selection.cards.filter((other) => other !== card);
  select(selection.cards.includes(card) ? others : [...others, card]);
}

/** In Gin, what the server says of discarding the selected card, if that is legal. */
export function selectedDiscard() {
  return session.state.game.holding?.discards.find(({ card }) => card === selection.cards[0]);
}

/** The discard that Knock would make: the selected card, or else the one that leaves least. */
export function knockDiscard() {
  return selection.cards.length ? selectedDiscard() : session.state.game.holding?.discards[0];
}

/** The server's legal lay-offs for the one selected card. */
export function selectedLayoffs() {
  const { cards } = selection;
  if (cards.length !== 1) return [];
  return session.state.game.plays.filter(
    (play) => play.meld !== null && play.cards[0] === cards[0],
  );
}
