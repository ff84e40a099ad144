/** Asking whoever is in charge about someone who wants a seat back in the middle of a game. */

import { closeDialog, inGame, openDialog } from "../dialogs/dialog.js";
import { button, html } from "../dom.js";
import { request } from "../session.js";

/** Claims that have been put to this player since anyone last asked. */
const put = new Set();

export function askAboutClaims({ code, notices, seats }) {
  const asking = notices.findLast(({ kind }) => kind === "asked")?.number;
  const claim = (name) => [code, asking, name].join();
  const seat = seats.findIndex(({ claimed_by: name }) => name && !put.has(claim(name)));
  if (seat < 0) return;
  const name = seats[seat].claimed_by;
  put.add(claim(name));
  const draw = inGame((state) => state.seats[seat].claimed_by === name && question(seat, name));
  openDialog({ name: "claim", draw, unbidden: true });
}

function question(seat, name) {
  const answer = (agreed) => () => {
    closeDialog();
    request("admit", { seat, agreed });
  };
  const warning = `Someone asks for ${name}’s seat, cards and points. Is it really them?`;
  return {
    title: `Let ${name} back in?`,
    body: html("p", {}, warning),
    actions: [button("No", answer(false)), button("Let in", answer(true), "primary")],
  };
}
