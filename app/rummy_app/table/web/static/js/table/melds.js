/** The melds on the table, and the places where the selected card fits. */

import { cardRow } from "../cards/art.js";
import { cardNames } from "../cards/notation.js";
import { byId, html, redrawList } from "../dom.js";
import { fitCards } from "./fitting.js";
import { refocusHand } from "./hand.js";
import { play, refuseMeld } from "./moves.js";
import { selectedLayoffs, selection } from "./selection.js";

const WHERE = { set: "on", high: "above", low: "below" };

const area = byId("melds");

new ResizeObserver(() => fitCards(area)).observe(area);

export function renderMelds({ game }) {
  const { melds } = game.view;
  const hadFocus = area.contains(document.activeElement);
  const before = [...area.children];
  const elements = redrawList(area, melds, meld);
  if (elements.some((element) => !before.includes(element))) fitCards(area);
  const layoffs = selectedLayoffs();
  elements.forEach((element, number) => {
    const places = layoffs
      .filter((layoff) => layoff.meld === number)
      .map((layoff) => ({ ...layoff, hinted: layoff.move === selection.hint?.move }));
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
