/** The buttons under the hand. One that cannot be used still answers, with the reason. */

import { button, byId, fill, html, icon, setAttributes } from "../dom.js";
import { sortHand } from "./hand.js";
import { askHint, autoMeld, discardSelection, layDownSelection, undo } from "./moves.js";
import { selectedLayoffs, selection } from "./selection.js";

const tool = (name, label, title, onclick) =>
  html("button.tool", { title, onclick }, icon(name), label);

const buttons = {
  sort: tool("sort", "Sort", "Sort by suit or rank (S)", sortHand),
  hint: tool("hint", "Hint", "Ask the strongest bot (H)", askHint),
  undo: tool("undo", "Undo", "Take back this turn (U)", undo),
  auto: tool("auto", "Auto", "Lay down all that you can (A)", autoMeld),
  meld: button("Meld", layDownSelection, "primary"),
  discard: button("Discard", discardSelection, "primary"),
};

fill(byId("actions"), Object.values(buttons));

export function renderActions({ game, settings }) {
  const playing = game.can_move && game.view.phase === "play";
  const fits = selectedLayoffs().length > 0;
  const usable = {
    hint: game.can_move && settings.hints,
    undo: game.can_undo,
    auto: game.plays.length > 0,
    meld: playing && (fits || selection.cards.length >= 3),
    discard: playing && selection.cards.length === 1,
  };
  for (const [name, isUsable] of Object.entries(usable)) {
    setAttributes(buttons[name], { "aria-disabled": !isUsable });
  }
  buttons.meld.textContent = fits ? "Lay off" : "Meld";
}
