/** The stock and the discard pile. */

import { cardBack, fullCard } from "../cards/art.js";
import { cardName } from "../cards/notation.js";
import { openPile } from "../dialogs/look.js";
import { byId, icon, redraw, redrawList, setAttributes } from "../dom.js";
import { counted } from "../words.js";
import { drawStock, takesSelection, usePile } from "./moves.js";
import { selection } from "./selection.js";

const CARDS_SHOWN = 3;

export const stock = byId("stock");
export const discards = byId("discards");

stock.onclick = drawStock;
discards.onclick = usePile;
byId("look").onclick = openPile;

export function renderPiles({ game }) {
  const { discard_pile: pile, legal_moves: legal, stock_size: size } = game.view;
  const offer = (move) => ({
    "data-offered": legal.includes(move) && (move === "draw discard" || !game.offered),
    "data-hinted": selection.hint?.move === move,
  });

  redrawList(stock, [...Array(Math.min(size, CARDS_SHOWN)).keys()], cardBack);
  const stockLabel = `Draw from the stock, ${counted(size, "card")}`;
  setAttributes(stock, { "aria-label": stockLabel, ...offer("draw stock") });
  byId("stock-size").textContent = `Stock ${size}`;

  redrawList(discards, pile.slice(-CARDS_SHOWN), fullCard);
  setAttributes(discards, { "aria-label": discardsLabel(game), ...offer("draw discard") });
  redraw(byId("look"), pile.length, (count) => [icon("look"), `Pile ${count}`]);
}

function discardsLabel(game) {
  const top = game.view.discard_pile.at(-1);
  if (takesSelection(game)) return "Put the selected card on the pile";
  return top ? `Take the ${cardName(top)}` : "The discard pile is empty";
}
