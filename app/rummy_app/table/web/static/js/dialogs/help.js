/** The rules in play, their scoring, tips and the controls. */

import { fill, html } from "../dom.js";
import { tiles } from "../fields.js";
import { openDialog } from "./dialog.js";

const POINTER = [
  "Tap the stock or the discard pile to draw, and tap cards to select them.",
  "Select three or more to meld, or one to see the melds that it fits.",
  "Double-tap a card to discard it. Drag it to reorder, lay off or discard.",
  "Tap an opponent to see what they took from the pile.",
];

const KEYS = [
  ["Space", "Draw from the stock"],
  ["D", "Take the discard"],
  ["← →", "Move along your hand"],
  ["↑", "Select or unselect"],
  ["↓", "Select nothing"],
  ["Shift ← →", "Move the card"],
  ["Enter", "Meld or lay off"],
  ["Backspace", "Discard"],
  ["A", "Auto-meld"],
  ["U", "Undo the turn"],
  ["H", "Hint"],
  ["S", "Change the sort"],
  ["P", "Pile and pickups"],
  ["R", "Review, after a round"],
  ["N", "Deal anew"],
  ["M", "Mute"],
  ["?", "Help"],
];

const list = (lines) =>
  html(
    "ul.points",
    {},
    lines.map((line) => html("li", {}, line)),
  );

export function openHelp({ rulebook }) {
  const pages = {
    ...Object.fromEntries(Object.entries(rulebook).map(([name, lines]) => [name, list(lines)])),
    Controls: [list(POINTER), html("h3", {}, "Keys"), keyList()],
  };
  const names = Object.keys(pages);
  const page = html("div.page", {}, pages[names[0]]);
  const topics = names.map((name) => [name, name]);
  const tabs = tiles("Topic", topics, names[0], (name) => fill(page, pages[name]));
  openDialog({ name: "help", title: "How to play", body: [tabs, page] });
}

function keyList() {
  const row = ([keys, effect]) => {
    const caps = keys.split(" ").map((key) => html("kbd", {}, key));
    return html("div", {}, html("dt", {}, caps), html("dd", {}, effect));
  };
  return html("dl.keys", {}, KEYS.map(row));
}
