/** What has just happened, told by movement, by sound and to screen readers. */

import { byId, fill } from "../dom.js";
import { playCards, playTune } from "../sound.js";
import { movesOf, told } from "../words.js";
import { flyAway } from "./motion.js";
import { handOf } from "./opponents.js";
import { dealOf } from "./order.js";
import { discards, stock } from "./piles.js";

const SHUFFLE_FLICKS = 7;

/** The difference between two states of the table. */
export function newsBetween(before, { game }) {
  const { hand, history, seat } = game.view;
  const earlier = before?.game;
  if (!earlier || dealOf(earlier) !== dealOf(game)) {
    return { dealt: history.length === 0, events: [], drawn: null, turnBegan: false };
  }
  const events = movesOf(game).slice(earlier.view.history.length);
  const drew = events.some((event) => event.seat === seat && event.move.startsWith("draw"));
  return {
    dealt: false,
    events,
    drawn: drew ? hand.find((card) => !earlier.view.hand.includes(card)) : null,
    turnBegan: game.can_move && !earlier.can_move,
  };
}

/** The element from which a card that was out of sight comes on to the table. */
export function sourceOf(card, { dealt, drawn, events }) {
  if (dealt || card === drawn) return stock;
  const playing = events.findLast(({ cards }) => cards.includes(card));
  return playing && handOf(playing.seat);
}

export function announce(state, { dealt, events, turnBegan }) {
  for (const { seat, move, cards } of events) {
    if (!move.startsWith("draw") || !handOf(seat)) continue;
    flyAway(cards[0], move === "draw stock" ? stock : discards, handOf(seat));
  }
  const verbs = events.map(({ move }) => move.split(" ")[0]);
  const laid = ["meld", "layoff", "knock", "gin"].find((verb) => verbs.includes(verb));
  if (dealt || events.some(({ seat }) => seat === null)) playCards(SHUFFLE_FLICKS);
  else if (events.length) playCards();
  if (laid || turnBegan) playTune(laid ?? "turn");
  if (events.length)
    fill(
      byId("spoken"),
      events.map((event) => told(state, event)),
    );
}
