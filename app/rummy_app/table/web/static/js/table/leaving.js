/** Giving up a game or a seat, which is asked about first. `onNo` is what Cancel returns to. */

import { askFirst, closeDialog } from "../dialogs/dialog.js";
import { leave, on, request, session } from "../session.js";
import { countGame, counts } from "../statistics.js";

const LEAVING_OFFLINE =
  "You are offline. A bot takes your seat once this page reaches the table again, " +
  "or when the host gives it to one.";

/** The id of the game that this tab asked to replace. It is lost only once the server agrees. */
let givenUp = null;

on("state", ({ game }, before) => {
  if (before?.game?.id === givenUp && game?.id !== givenUp) countGame(before);
});

export function dealAnew(onNo) {
  const { devices, may } = session.state;
  if (!may.deal) return request("deal"); // the server says why not
  const fate = `This game will be abandoned${devices > 1 ? ", for everyone at the table" : ""}.`;
  const onYes = () => {
    givenUp = session.state.game.id;
    request("deal");
  };
  giveUp({ title: "Deal anew?", yes: "Deal", fate, onYes, onNo });
}

export function leaveTable(onNo) {
  const toBot = session.offline ? LEAVING_OFFLINE : "A bot will take your seat.";
  const fate = session.state.devices > 1 ? toBot : "This game will be abandoned.";
  const onYes = () => {
    countGame(session.state);
    leave();
  };
  giveUp({ title: "Leave the table?", yes: "Leave", fate, onYes, onNo });
}

export function removePlayer(seat, onNo) {
  askFirst({
    title: `Remove ${session.state.seats[seat].name}?`,
    warning: "A bot takes their seat, cards and points. They can join again between games.",
    yes: "Remove",
    onYes: () => request("replace", { seat }),
    onNo,
  });
}

function giveUp({ fate, ...question }) {
  if (session.state.game.over || session.state.retry) {
    closeDialog();
    question.onYes();
    return;
  }
  askFirst({ ...question, warning: counts(session.state) ? `${fate} It counts as a loss.` : fate });
}
