/** The bar that says why the table cannot be reached, and what to do, for as long as it cannot. */

import { onDialogToggle } from "./dialogs/dialog.js";
import { byId, html, redraw } from "./dom.js";
import { on, session } from "./session.js";

const UNREACHABLE = [
  "The table cannot be reached.",
  "Check your network, and that “rummy play” is still running. This page keeps trying.",
];
const STOPPED = "The table’s server has stopped.";
const SAVED = "Your game is saved. It goes on here once “rummy play” is started again.";
const UNSAVED =
  "Your latest moves could not be saved. Start “rummy play” again to go on from an earlier " +
  "position, if there is one, or to deal anew.";

const bar = byId("offline");
/** Only the first failure can say so: after it, nobody answers. */
let hasStopped = false;

export function watchConnection() {
  on("offline", ({ stopped }) => {
    hasStopped ||= stopped;
    const outlook = session.state?.saved === false ? UNSAVED : SAVED;
    const words = hasStopped ? [STOPPED, outlook] : UNREACHABLE;
    bar.togglePopover(true);
    redraw(bar, words, ([what, advice]) => [html("strong", {}, what), " ", advice]);
  });
  for (const type of ["state", "closed"]) on(type, hide);
  onDialogToggle(bringToFront);
}

function hide() {
  hasStopped = false;
  bar.togglePopover(false);
}

function bringToFront() {
  if (!session.offline) return;
  bar.togglePopover(false);
  bar.togglePopover(true);
}
