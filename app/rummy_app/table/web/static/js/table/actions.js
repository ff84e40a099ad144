/** The buttons under the hand. One that cannot be used still answers, with the reason. */

import { button, byId, fill, html, icon, redraw, setAttributes } from "../dom.js";
import { capitalised, withChips } from "../words.js";
import { sortHand } from "./hand.js";
import * as moves from "./moves.js";
import { knockDiscard, selectedLayoffs, selection } from "./selection.js";

const tool = (name, label, title, onclick) =>
  html("button.tool", { title, onclick }, icon(name), label);

const buttons = {
  sort: tool("sort", "Sort", "Sort by suit or rank (S)", sortHand),
  hint: tool("hint", "Hint", "Ask a bot (H)", moves.askHint),
  undo: tool("undo", "Undo", "Take back this turn (U)", moves.undo),
  auto: tool("auto", "Auto", "Lay down all that you can (A)", moves.autoMeld),
  meld: button("Meld", moves.layDownSelection, "primary"),
  knock: button("Knock", moves.knock, "primary"),
  discard: button("Discard", moves.discardSelection, "primary"),
  take: button("Take", moves.takeDiscard, "primary"),
  pass: button("Pass", moves.pass, "primary"),
};

/** By a move's first word. */
const HINTED_BUTTONS = {
  draw: "take",
  pass: "pass",
  knock: "knock",
  gin: "knock",
  discard: "discard",
};

fill(byId("actions"), Object.values(buttons));

export function renderActions({ game, knocking, settings }) {
  const playing = game.can_move && game.view.phase === "play";
  const fits = selectedLayoffs().length > 0;
  const knock = knockDiscard()?.knock;
  const offered = game.can_move && game.offered;
  const shown = {
    auto: !knocking,
    meld: !offered && !knocking,
    knock: !offered && knocking,
    discard: !offered,
    take: offered,
    pass: offered,
  };
  const usable = {
    hint: game.can_move && settings.hints,
    undo: game.can_undo,
    auto: game.plays.length > 0,
    meld: playing && (fits || selection.cards.length >= 3),
    knock: Boolean(knock),
    discard: playing && selection.cards.length === 1,
  };
  for (const [name, isUsable] of Object.entries(usable)) {
    setAttributes(buttons[name], { "aria-disabled": !isUsable });
  }
  for (const [name, isShown] of Object.entries(shown)) buttons[name].hidden = !isShown;
  buttons.meld.textContent = fits ? "Lay off" : "Meld";
  redraw(buttons.knock, capitalised(knock ?? game.holding?.call ?? "knock"), withChips);
  // Both buttons of a pair are lit, so a hint has to say which it means.
  const hinted = (knocking || offered) && HINTED_BUTTONS[selection.hint?.move.split(" ")[0]];
  for (const name of Object.values(HINTED_BUTTONS)) {
    buttons[name].toggleAttribute("data-hinted", name === hinted);
  }
}
