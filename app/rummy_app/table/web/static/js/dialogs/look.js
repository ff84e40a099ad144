/** Looking through what has been seen this round. */

import { smallCard } from "../cards/art.js";
import { html } from "../dom.js";
import { nameOf } from "../words.js";
import { inGame, openDialog } from "./dialog.js";

const isTurnOver = ({ move }) => move === "turn over";

export function openPile() {
  openDialog({ name: "look", draw: inGame(pileAndPickups) });
}

export function openPickups(seat) {
  const draw = inGame((state) => ({ title: "Pickups", body: pickups(state, seat) }));
  openDialog({ name: "look", draw });
}

function pileAndPickups(state) {
  const { view } = state.game;
  const pile = view.discard_pile.toReversed().map(smallCard);
  const rivals = [...state.seats.keys()].filter((seat) => seat !== view.seat);
  const body = [
    spread("Discard pile, from the top", pile, "It is empty."),
    view.stock && spread("Stock, from the top", view.stock.map(smallCard)),
    rivals.map((seat) => pickups(state, seat)),
  ];
  return { title: "Pile and pickups", body };
}

function pickups(state, seat) {
  const events = state.game.view.history.filter((event) => event.seat === seat);
  const cards = events.flatMap(({ move, cards: [card] }, place) => {
    if (!move.startsWith("draw") || !card) return [];
    const played = events.slice(place + 1).some(({ cards }) => cards.includes(card));
    return html(
      "span.pickup",
      { "data-played": played },
      smallCard(card),
      played ? "played" : "held",
    );
  });
  const source = state.game.view.history.some(isTurnOver) ? "in the open" : "from the pile";
  return spread(`Taken ${source} by ${nameOf(state, seat)}`, cards, "Nothing this round.");
}

function spread(heading, cards, ifEmpty) {
  const content = cards.length ? html("div.spread", {}, cards) : html("p.note", {}, ifEmpty);
  return html("section", {}, html("h3", {}, heading), content);
}
