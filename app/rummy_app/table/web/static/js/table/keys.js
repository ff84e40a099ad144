/** Playing from the keyboard. */

import { openDialogName } from "../dialogs/dialog.js";
import { openPile } from "../dialogs/look.js";
import { openResult, reviewRounds } from "../dialogs/result.js";
import { byId } from "../dom.js";
import { request, session } from "../session.js";
import { showHelp, toggleMute } from "./bar.js";
import { cardIn, focusPlace, placeCard, slots, sortHand } from "./hand.js";
import { uncover } from "./handover.js";
import { dealAnew } from "./leaving.js";
import * as moves from "./moves.js";
import { select, toggleCard } from "./selection.js";

const focused = () => document.activeElement;

const KEYS = {
  " ": () => goOn(moves.drawOrPass),
  enter: () => goOn(moves.layDownSelection),
  backspace: moves.discardSelection,
  d: moves.takeDiscard,
  k: moves.knock,
  a: moves.autoMeld,
  u: moves.undo,
  h: moves.askHint,
  s: sortHand,
  p: openPile,
  r: reviewRounds,
  n: dealNext,
  v: uncover,
  m: toggleMute,
  "?": showHelp,
  arrowleft: (event) => step(-1, event),
  arrowright: (event) => step(1, event),
  arrowup: () => (slots().includes(focused()) ? toggleCard(cardIn(focused())) : focusPlace(0)),
  arrowdown: () => select([]),
  escape: () => select([]),
};
const REPEATING = ["arrowleft", "arrowright"];
const OVER_RESULT = ["n", "m", "r"];

export function enableKeys() {
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!Object.hasOwn(KEYS, key) || !isForTable(key, event)) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(key)) KEYS[key](event);
  });
  // A clicked button must not keep the focus, or Space would press it again and not draw.
  byId("table").addEventListener("mousedown", (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    focused().blur();
  });
}

function isForTable(key, { altKey, ctrlKey, metaKey, target }) {
  if (!session.state?.game || altKey || ctrlKey || metaKey) return false;
  if (byId("review").open) return false;
  if (openDialogName()) return openDialogName() === "result" && OVER_RESULT.includes(key);
  if (target.matches("#log")) return !key.startsWith("arrow");
  const pressesButton = [" ", "enter"].includes(key) && target.matches("#table button:not(.slot)");
  return !pressesButton;
}

/** After a round, Space and Enter bring its result back. */
function goOn(inPlay) {
  if (session.state.game.view.phase === "over") openResult();
  else inPlay();
}

function dealNext() {
  const { over, view } = session.state.game;
  if (view.phase === "over" && !over) request("ready");
  else dealAnew();
}

function step(direction, { shiftKey }) {
  const targets = [...document.querySelectorAll(".target")];
  const cards = slots();
  const place = cards.indexOf(focused());
  if (targets.includes(focused())) {
    targets.at((targets.indexOf(focused()) + direction) % targets.length).focus();
  } else if (place < 0) focusPlace(direction > 0 ? 0 : cards.length);
  else if (shiftKey) placeCard(cardIn(focused()), place + direction);
  else focusPlace((place + direction + cards.length) % cards.length);
}
