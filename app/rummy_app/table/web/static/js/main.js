/** Starts the page, and chooses the screen. */

import { refreshMenu } from "./api.js";
import { loadSymbols } from "./cards/art.js";
import { closeDialog } from "./dialogs/dialog.js";
import { byId, showScreen } from "./dom.js";
import { tellNotices } from "./notices.js";
import { guardPresses } from "./presses.js";
import { showDeal } from "./screens/deal.js";
import { codeIn, showJoin } from "./screens/join.js";
import { showLobby } from "./screens/lobby.js";
import { on, session, sit } from "./session.js";
import { showTable } from "./table/table.js";
import { savedTickets } from "./tickets.js";
import { toast } from "./toast.js";
import { refusal } from "./words.js";

const MENU_CHECK_MS = 3000;
const NO_SUCH_TABLE = 404;

const invitedTo = () => codeIn(new URLSearchParams(location.search).get("room") ?? "");
/** A seat that this tab took over from another, which may have been someone else's. */
let borrowed = null;

on("state", (state, before) => {
  byId("offline").hidden = true;
  if (!before) history.replaceState(null, "", location.pathname); // the invitation is used up
  if (state.game) showTable(state, before);
  else showLobby(state);
  if (borrowed?.name && borrowed.code === state.code && state.devices > 1)
    toast(`You are back in ${borrowed.name}’s seat.`, "news");
  borrowed = null;
  tellNotices(state);
});

on("closed", ({ reason, status, back }, before) => {
  byId("offline").hidden = true;
  closeDialog();
  if (back) {
    showScreen(null);
    sit(back);
  } else showEntrance();
  refreshMenu();
  // A ticket from an earlier run of the server is no news.
  if (reason && (before || status !== NO_SUCH_TABLE)) toast(refusal(reason));
});

on("offline", () => (byId("offline").hidden = false));
on("refused", ({ reason }) => toast(refusal(reason)));

function showEntrance() {
  if (invitedTo()) showJoin(invitedTo(), showDeal);
  else showDeal();
}

guardPresses();
// With no seat there is no socket to tell of a restart.
setInterval(() => session.state || document.hidden || refreshMenu(), MENU_CHECK_MS);
await loadSymbols();
const { tab, latest } = savedTickets();
if (!invitedTo() && !tab) borrowed = latest;
const ticket = invitedTo() ? tab?.code === invitedTo() && tab : (tab ?? latest);
if (ticket) sit(ticket);
else showEntrance();
