/** Gin's running count. It stands where the melds would be, until a knock puts some there. */

import { byId, html, redraw } from "../dom.js";
import { capitalised, withChips } from "../words.js";
import { knockDiscard, selectedDiscard } from "./selection.js";

const area = byId("deadwood");

export function renderDeadwood({ game: { holding, view }, knocking }) {
  area.hidden = !holding || view.melds.length > 0;
  byId("table").toggleAttribute("data-knocking", knocking);
  if (area.hidden) return redraw(area, null, () => null); // a shared device keeps no hand
  const { deadwood, needs } = holding;
  const chosen = knockDiscard()?.knock ? knockDiscard() : selectedDiscard();
  area.toggleAttribute("data-ready", Boolean(chosen?.knock));
  redraw(area, [deadwood, needs, chosen], () => [
    html("h2", {}, chosen ? withChips(`Deadwood without ${chosen.card}`) : "Deadwood"),
    html("strong", {}, chosen?.deadwood ?? deadwood),
    html("small", {}, capitalised(needs)),
  ]);
}
