/** The other seats, in the order of play. */

import { cardBack } from "../cards/art.js";
import { openPickups } from "../dialogs/look.js";
import { byId, html, redraw, redrawList, setAttributes } from "../dom.js";
import { counted } from "../words.js";
import { plate } from "./plate.js";

const area = byId("opponents");

export function renderOpponents({ game: { players, view }, seats }) {
  const others = seats.slice(1).map((_, step) => (view.seat + 1 + step) % seats.length);
  redrawList(area, others, opponent).forEach((element, place) => {
    const seat = others[place];
    const [{ name, bot }, { away }] = [players[seat], seats[seat]];
    const [size, score] = [view.hand_sizes[seat], view.scores[seat]];
    const facts = [name, away && "away", counted(size, "card"), counted(score, "point")];
    setAttributes(element, {
      "aria-label": `${facts.filter(Boolean).join(", ")}. Show pickups`,
      "data-moving": view.to_move === seat,
    });
    redraw(element.firstChild, { seat, bot, name, away, score }, plate);
    redraw(element.lastChild, size, backs);
  });
}

/** Where an opponent's cards fly from and to. Null for the player's own seat. */
export function handOf(seat) {
  return area.querySelector(`[data-seat="${seat}"] .backs`);
}

function opponent(seat) {
  const attributes = { "data-seat": seat, title: "Show pickups", onclick: () => openPickups(seat) };
  return html("button.opponent", attributes, html("span.plate", {}), html("span.backs", {}));
}

function backs(size) {
  return [Array.from({ length: size }, () => html("span", {}, cardBack())), html("b", {}, size)];
}
