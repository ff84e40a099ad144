/** The rules in play, their scoring, tips and the controls. */

import { offers } from "../api.js";
import { changed } from "../changes.js";
import { html } from "../dom.js";
import { tiles } from "../fields.js";
import { guidedButton } from "../guided.js";
import { openDialog } from "./dialog.js";

const TITLE = "How to play";

/** A control that only one game has, or that needs something on offer, is marked so. */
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
  ["R", "Review, after a round", "review"],
  ["N", "Next round, or deal anew"],
  ["V", "Show your hand, on a shared device", "people"],
  ["M", "Mute"],
  ["?", "Help"],
];

const list = (lines) =>
  html(
    "ul.points",
    {},
    lines.map((line) => html("li", {}, line)),
  );

/** `rules` is those in words, or a function that gives them while they may still change. */
export function openHelp(rules) {
  let topic = "Rules";
  const choose = (name) => {
    topic = name;
    changed();
  };
  const draw = () => {
    const now = typeof rules === "function" ? rules() : rules;
    if (!now.rulebook) return { title: TITLE, body: html("p.note", {}, now.summary) };
    const pages = pagesOf(now);
    const topics = Object.keys(pages).map((name) => [name, name]);
    const body = [tiles("Topic", topics, topic, choose), html("div.page", {}, pages[topic])];
    return { title: TITLE, body, actions: guidedButton() };
  };
  openDialog({ name: "help", draw });
}

function pagesOf({ rulebook, knocking }) {
  const absent = [
    knocking ? "classic" : "gin",
    ...["review", "people"].filter((part) => !offers(part)),
  ];
  const inThisGame = (control) => !absent.includes(control.at(-1));
  const pointer = POINTER.filter(inThisGame).map(([line]) => line);
  return {
    ...Object.fromEntries(Object.entries(rulebook).map(([name, lines]) => [name, list(lines)])),
    Controls: [list(pointer), html("h3", {}, "Keys"), keyList(KEYS.filter(inThisGame))],
  };
}

function keyList(controls) {
  const row = ([keys, effect]) => {
    const caps = keys.split(" ").map((key) => html("kbd", {}, key));
    return html("div", {}, html("dt", {}, caps), html("dd", {}, effect));
  };
  return html("dl.keys", {}, controls.map(row));
}
