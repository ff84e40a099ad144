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
  const { game, may } = session.state;
  if (!may.deal) return request("deal"); // the server says why not
  const fate = ({ devices }) =>
    `This game will be abandoned${devices > 1 ? ", for everyone at the table" : ""}.`;
  const onYes = () => {
    givenUp = game.id;
    request("deal", { game: game.id });
  };
  giveUp({ title: "Deal anew?", yes: "Deal", fate, onYes, onNo }, ({ may }) => may.deal);
}

export function leaveTable(onNo) {
  const fate = ({ devices }) => {
    if (devices === 1) return "This game will be abandoned.";
    return session.offline ? LEAVING_OFFLINE : "A bot will play your seat until you join again.";
  };
  const onYes = () => {
    countGame(session.state);
    leave();
  };
  giveUp({ title: "Leave the table?", yes: "Leave", fate, onYes, onNo });
}

export function removePlayer(seat, onNo) {
  const { name, away } = session.state.seats[seat];
  // Whoever was to be removed for being away may have come back.
  const isAsSeen = (now) => now?.replaceable && now.name === name && (now.away || !away);
  askFirst({
    title: `Remove ${name}?`,
    warning: "A bot takes their seat, cards and points, unless you let them back in.",
    yes: "Remove",
    onYes: () => request("replace", { seat, name }),
    onNo,
    applies: () => isAsSeen(session.state?.seats[seat]),
  });
}

/** The question is about the game in play, and goes with it. */
function giveUp({ fate, ...question }, isAllowed = () => true) {
  const { game, retry } = session.state;
  if (game.over || retry) {
    closeDialog();
    question.onYes();
    return;
  }
  const isInPlay = (now) => now?.id === game.id && !now.over;
  askFirst({
    ...question,
    warning: () => fate(session.state) + (counts(session.state) ? " It counts as a loss." : ""),
    applies: () => isInPlay(session.state?.game) && isAllowed(session.state),
  });
}
