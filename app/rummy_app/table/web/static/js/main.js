/** Starts the page, and chooses the screen. */

import { loadSymbols } from "./cards/art.js";
import { closeDialog } from "./dialogs/dialog.js";
import { byId } from "./dom.js";
import { showDeal } from "./screens/deal.js";
import { showJoin } from "./screens/join.js";
import { showLobby } from "./screens/lobby.js";
import { on, savedTickets, sit } from "./session.js";
import { showTable } from "./table/table.js";
import { toast } from "./toast.js";
import { refusal } from "./words.js";

const invitedTo = () => new URLSearchParams(location.search).get("room")?.trim().toUpperCase();

on("state", (state, before) => {
  byId("offline").hidden = true;
  if (!before) history.replaceState(null, "", location.pathname); // the invitation is used up
  if (state.game) showTable(state, before);
  else showLobby(state);
});

on("closed", ({ reason, seat_kept }, before) => {
  byId("offline").hidden = true;
  closeDialog();
  showEntrance();
  // A ticket from an earlier run of the server is no news.
  if (reason && (before || seat_kept)) toast(refusal(reason));
});

on("offline", () => (byId("offline").hidden = false));
on("refused", ({ reason }) => toast(refusal(reason)));
on("notice", ({ text }) => toast(text));

function showEntrance() {
  if (invitedTo()) showJoin(invitedTo(), showDeal);
  else showDeal();
}

await loadSymbols();
const { tab, latest } = savedTickets();
const ticket = invitedTo() ? tab?.code === invitedTo() && tab : (tab ?? latest);
if (ticket) sit(ticket);
else showEntrance();
