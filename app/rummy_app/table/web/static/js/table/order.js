/** The order of a hand's cards: sorted, with Gin's melds first, or as the player dragged them. */

import { RANKS } from "../cards/notation.js";
import { prefer, preferences } from "../preferences.js";
import { StoredRecord } from "../storage.js";

const SUITS = "SHCD"; // colours alternate

/** Each seat's own arrangement in the present round, kept over a reload. */
const stored = new StoredRecord("order", "sessionStorage");

export function orderedHand(game) {
  const { hand, seat } = game.view;
  const arranged = arrangements(game)[seat];
  if (!arranged) return grouped(game.view, game.holding);
  return [...new Set([...arranged, ...hand])].filter((card) => hand.includes(card));
}

export function moveCard(game, card, place) {
  const others = orderedHand(game).filter((other) => other !== card);
  arrange(game, others.toSpliced(Math.max(place, 0), 0, card));
}

/** By suit, by rank, and round again. From the player's own order it returns to the last sort. */
export function cycleSort(game) {
  if (arrangements(game)[game.view.seat]) arrange(game, null);
  else prefer({ sort: preferences.sort === "rank" ? "suit" : "rank" });
}

/** `holding` is the server's arrangement of a Gin hand, if it is one. */
export function grouped({ hand, rules }, holding) {
  const melded = holding?.melds.flat().filter((card) => hand.includes(card)) ?? [];
  return [...melded, ...sorted({ hand: hand.filter((card) => !melded.includes(card)), rules })];
}

/** The attributes that show which of a row of cards are in a meld, and where each meld ends. */
export function meldMarks(cards, place, holding) {
  const meld = holding?.melds.find((meld) => meld.includes(cards[place]));
  return {
    "data-melded": Boolean(meld),
    "data-ends-meld": Boolean(meld) && !meld.includes(cards[place + 1]),
  };
}

function sorted({ hand, rules }) {
  const suit = (card) => SUITS.indexOf(card[1]);
  const besideKing = (card) => rules.ace_high && card[0] === "A" && hand.includes(`K${card[1]}`);
  const rank = (card) => RANKS.indexOf(card[0]);
  const height = (card) => (besideKing(card) ? RANKS.length : rank(card));
  return preferences.sort === "rank"
    ? hand.toSorted((a, b) => rank(a) - rank(b) || suit(a) - suit(b))
    : hand.toSorted((a, b) => suit(a) - suit(b) || height(a) - height(b));
}

function arrangements(game) {
  const record = stored.read();
  return record?.deal === dealOf(game) ? record.seats : {};
}

function arrange(game, cards) {
  stored.write({ deal: dealOf(game), seats: { ...arrangements(game), [game.view.seat]: cards } });
}

export function dealOf(game) {
  return `${game.id}/${game.view.round}`;
}
