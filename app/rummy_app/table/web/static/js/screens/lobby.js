/** Waiting for friends, before the first deal. */

import { openHelp } from "../dialogs/help.js";
import { button, byId, html, redraw } from "../dom.js";
import { invitation } from "../invitation.js";
import { leave, request } from "../session.js";
import { removePlayer } from "../table/leaving.js";
import { avatar } from "../table/plate.js";
import { showPanel } from "./panel.js";

export function showLobby(state) {
  if (!byId("lobby") || byId("start").hidden) {
    const panel = html(
      "div.panel",
      {},
      invitation(state.code),
      html("p.note", {}, `${state.summary}. Bots fill any empty seats.`),
      html("div.rows", { id: "lobby", "aria-live": "polite" }),
    );
    showPanel(panel, [
      button("Leave", leave, "link"),
      button("How to play", () => openHelp(state), "link"),
    ]);
  }
  redraw(byId("lobby"), [state.seats, state.may.deal], ([seats, mayDeal]) => [
    html("ul.guests", {}, seats.map(guestRow)),
    mayDeal
      ? button("Deal", () => request("deal"), "primary")
      : html("p.note", {}, "Waiting for the host to deal…"),
  ]);
}

function guestRow(seat, number) {
  const name = html("span.name", {}, seat.open ? "Waiting for a friend…" : seat.name);
  const tag = (seat.yours && "this device") || (seat.away && "away");
  const face = avatar(number, seat.bot && !seat.open);
  const remove =
    seat.away && seat.replaceable && button("Remove…", () => removePlayer(number), "link");
  return html("li", { "data-open": seat.open }, face, name, tag && html("small", {}, tag), remove);
}
