/** Cards and moves by name. The engine holds a set of cards as the bits of a BigInt. */

import { DATA } from "./data.js";
import { list, quoted, RummyError, wholeNumber } from "./input.js";

export const CARDS = DATA.cards;
export const MOVES = Object.freeze(
  DATA.actions.map((name) => {
    const [verb, ...words] = name.split(" ");
    const cards = Object.freeze(words.filter((word) => CARDS.includes(word)));
    return Object.freeze({ name, verb, cards, place: words.slice(cards.length).join("") });
  }),
);

const keyOf = (verb, cards, place) => [verb, ...cards.toSorted(), place].join();
const ACTIONS = new Map(MOVES.map(({ verb, cards, place }, n) => [keyOf(verb, cards, place), n]));
const EXAMPLES = "draw stock, draw discard, meld 4H 5H 6H, layoff 7H high, discard KS, knock 5C";
const LONGEST_MOVE = 200;

/** A card's number, or -1. Letter case makes no difference, and a ten may be written as 10. */
const findCard = (name) =>
  typeof name === "string" ? CARDS.indexOf(name.trim().toUpperCase().replace(/^10/, "T")) : -1;

function cardId(name, where) {
  const card = findCard(name);
  if (card >= 0) return card;
  throw new RummyError(`${where}: ${quoted(name)} is not a card: write one as in TD, 4H or AS`);
}

export const cardIds = (names, where) =>
  list(where, names, CARDS.length).map((n) => cardId(n, where));

export function bitsOf(names, where) {
  let bits = 0n;
  for (const card of cardIds(names, where)) {
    const bit = 1n << BigInt(DATA.places.indexOf(CARDS[card]));
    if (bits & bit) throw new RummyError(`${CARDS[card]} is twice in ${where}`);
    bits |= bit;
  }
  return bits;
}

/** By suit and then rank, with a high ace last. */
export function namesIn(bits) {
  const digits = bits.toString(2);
  return DATA.places.filter((_, place) => digits.at(-1 - place) === "1");
}

/** A move as `{action}`, or as `{call, card}` for a pass or a knock, which depend on the game. */
export function readMove(move) {
  if (typeof move !== "string")
    return { action: wholeNumber("an action", move, 0, MOVES.length - 1) };
  const [verb, ...words] = move.length > LONGEST_MOVE ? [] : move.trim().toLowerCase().split(/\s+/);
  const cards = words.map((word) => CARDS[findCard(word)]).filter(Boolean);
  const place = words.filter((word) => findCard(word) < 0).join(" ");
  if (verb === "pass" && !words.length) return { call: verb };
  if ((verb === "knock" || verb === "gin") && cards.length === 1 && !place)
    return { call: verb, card: cards[0] };
  const action = ACTIONS.get(keyOf(verb, cards, place));
  if (action !== undefined) return { action };
  const isMeld = verb === "meld" && cards.length && !place;
  const cause = isMeld ? "those cards are no set and no run" : `write one as in ${EXAMPLES}`;
  throw new RummyError(`${quoted(move)} is not a move: ${cause}`);
}
