/** Giving up a game, which is asked about first. */

import { askFirst, closeDialog } from "../dialogs/dialog.js";
import { leave, on, request, session } from "../session.js";
import { countGame, counts } from "../statistics.js";

/** The id of the game that this tab asked to replace. It is lost only once the server agrees. */
let givenUp = null;

on("state", ({ game }, before) => {
  if (before?.game?.id === givenUp && game?.id !== givenUp) countGame(before);
});

export function dealAnew() {
  const deal = () => {
    givenUp = session.state.game.id;
    request("deal");
  };
  if (session.state.is_host) giveUp("Deal anew?", "Deal", "This game will be abandoned.", deal);
  else deal(); // the server says whether a guest may
}

export function leaveTable() {
  const shared = session.state.devices > 1;
  const fate = shared ? "A bot will take your seat." : "This game will be abandoned.";
  giveUp("Leave the table?", "Leave", fate, () => {
    countGame(session.state);
    leave();
  });
}

function giveUp(title, yes, fate, action) {
  if (session.state.game.over) {
    closeDialog();
    action();
    return;
  }
  const warning = counts(session.state) ? `${fate} It counts as a loss.` : fate;
  askFirst({ title, warning, yes, onYes: action });
}
