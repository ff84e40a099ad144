/**
 * Makes a quick player's moves in order. One that comes before the last has been answered is
 * meant for the position that the last leads to, so it waits for that. It lapses with the turn.
 */

import { on, session } from "../session.js";
import { dealOf } from "./order.js";
import { select, selection } from "./selection.js";

let waiting = [];

on("answered", playOn);
for (const type of ["offline", "closed"]) on(type, () => (waiting = []));

/** `move`, made to wait its turn. While a hand is covered it does nothing. */
export function inSequence(move) {
  return (...details) => {
    const { game } = session.state;
    if (session.unanswered && !session.offline)
      waiting.push({ deal: dealOf(game), cards: selection.cards, make: () => move(...details) });
    else if (!game.handover) move(...details);
  };
}

function playOn() {
  const { game } = session.state;
  waiting = waiting.filter(({ deal }) => game?.can_move && deal === dealOf(game));
  while (waiting.length > 0 && !session.unanswered) {
    const { cards, make } = waiting.shift();
    const present = { ...selection };
    select(cards.filter((card) => game.view.hand.includes(card)));
    make();
    select(present.cards, present.hint);
  }
}
