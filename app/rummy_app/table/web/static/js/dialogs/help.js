/** The rules in play, their scoring, tips and the controls. */

import { fill, html } from "../dom.js";
import { tiles } from "../fields.js";
import { openDialog } from "./dialog.js";

/** A control that only one game has is marked with it. */
const POINTER = [
  ["Tap the stock or the discard pile to draw, and tap cards to select them."],
  ["Select three or more to meld, or one to see the melds that it fits.", "classic"],
  ["Your best melds are tinted. Select a card to see your deadwood without it.", "gin"],
  ["Knock discards the selected card, or else the best one.", "gin"],
  ["Double-tap a card to discard it. Drag it to reorder, lay off or discard.", "classic"],
  ["Double-tap a card to discard it. Drag it to reorder or discard.", "gin"],
  ["Tap an opponent to see what they took from the pile."],
];

const KEYS = [
  ["Space", "Draw from the stock", "classic"],
  ["Space", "Draw, or pass", "gin"],
  ["D", "Take the discard"],
  ["← →", "Move along your hand"],
  ["↑", "Select or unselect"],
  ["↓", "Select nothing"],
  ["Shift ← →", "Move the card"],
  ["Enter", "Meld or lay off", "classic"],
  ["K", "Knock or go gin", "gin"],
  ["Backspace", "Discard"],
  ["A", "Auto-meld", "classic"],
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

export function openHelp({ rulebook, knocking }) {
  const inThisGame = (control) => control.at(-1) !== (knocking ? "classic" : "gin");
  const pointer = POINTER.filter(inThisGame).map(([line]) => line);
  const pages = {
    ...Object.fromEntries(Object.entries(rulebook).map(([name, lines]) => [name, list(lines)])),
    Controls: [list(pointer), html("h3", {}, "Keys"), keyList(KEYS.filter(inThisGame))],
  };
  const names = Object.keys(pages);
  const page = html("div.page", {}, pages[names[0]]);
  const topics = names.map((name) => [name, name]);
  const tabs = tiles("Topic", topics, names[0], (name) => fill(page, pages[name]));
  openDialog({ name: "help", title: "How to play", body: [tabs, page] });
}

function keyList(controls) {
  const row = ([keys, effect]) => {
    const caps = keys.split(" ").map((key) => html("kbd", {}, key));
    return html("div", {}, html("dt", {}, caps), html("dd", {}, effect));
  };
  return html("dl.keys", {}, controls.map(row));
}
