/** The melds on the table, and the places where the selected card fits. */

import { cardRow } from "../cards/art.js";
import { cardNames } from "../cards/notation.js";
import { byId, html, redrawList } from "../dom.js";
import { refocusHand } from "./hand.js";
import { play, refuseMeld } from "./moves.js";
import { selectedLayoffs, selection } from "./selection.js";

const SMALLEST_CARD_PX = 22;
const WHERE = { set: "on", high: "above", low: "below" };

const area = byId("melds");

new ResizeObserver(fitCards).observe(area);

export function renderMelds({ game }) {
  const { melds } = game.view;
  const hadFocus = area.contains(document.activeElement);
  const before = [...area.children];
  const elements = redrawList(area, melds, meld);
  if (elements.some((element) => !before.includes(element))) fitCards();
  const layoffs = selectedLayoffs();
  elements.forEach((element, number) => {
    const places = layoffs
      .filter((layoff) => layoff.meld === number)
      .map((layoff) => ({ ...layoff, hinted: layoff.move === selection.hint }));
    redrawList(element.lastChild, places, (place) => target(place, melds[number]));
  });
  if (hadFocus && !area.contains(document.activeElement)) refocusHand();
}

function meld(cards) {
  const onclick = (event) => event.target.closest(".target") || refuseMeld();
  const attributes = { role: "group", "aria-label": cardNames(cards), onclick };
  return html("div.meld", attributes, cardRow(cards), html("span.targets", {}));
}

function target({ move, place, hinted }, cards) {
  return html(`button.target.${place}`, {
    "aria-label": `Lay off ${WHERE[place]} ${cardNames(cards)}`,
    "data-hinted": hinted,
    onclick: () => play(move),
  });
}

/** Shrink the cards from the style sheet's size until every meld is inside the area. */
function fitCards() {
  area.style.removeProperty("--card");
  let width = area.querySelector(".card")?.offsetWidth;
  while (width > SMALLEST_CARD_PX && overflows()) {
    width = Math.floor(width * 0.94);
    area.style.setProperty("--card", `${width}px`);
  }
}

function overflows() {
  const bounds = area.getBoundingClientRect();
  return [...area.children].some((element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > bounds.bottom || box.right > bounds.right;
  });
}
