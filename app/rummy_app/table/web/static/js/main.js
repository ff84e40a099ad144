/** Starts the page, and chooses the screen. */

import { setAddress } from "./address.js";
import { offers, refreshMenu } from "./api.js";
import { loadSymbols } from "./cards/art.js";
import { collectCosts } from "./costs.js";
import { closeDialog } from "./dialogs/dialog.js";
import { showScreen } from "./dom.js";
import { followAddresses } from "./navigation.js";
import { tellNotices } from "./notices.js";
import { watchConnection } from "./offline.js";
import { guardPresses } from "./presses.js";
import { showDeal, showJoinByCode } from "./screens/deal.js";
import { codeIn, showJoin } from "./screens/join.js";
import { showLobby } from "./screens/lobby.js";
import { on, session, sit } from "./session.js";
import { showTable } from "./table/table.js";
import { savedTickets } from "./tickets.js";
import { clearToast, toast } from "./toast.js";
import { refusal } from "./words.js";

const MENU_CHECK_MS = 3000;
const NO_SUCH_TABLE = 404;

const invitedTo = () =>
  offers("people") && codeIn(new URLSearchParams(location.search).get("room") ?? "");
/** A seat that this tab took over from another, which may have been someone else's. */
let borrowed = null;
/** Whether a saved seat is being taken, which has not answered yet. */
let returning = false;

on("state", (state, before) => {
  if (!before) {
    // The invitation is used up.
    history.replaceState(history.state, "", location.pathname + location.hash);
    setAddress("screen", null);
  }
  if (state.game) showTable(state, before);
  else showLobby(state);
  if (borrowed?.name && borrowed.code === state.code && state.devices > 1)
    toast(`You are back in ${borrowed.name}’s seat.`, "news");
  borrowed = null;
  tellNotices(state, before);
});

on("closed", ({ reason, status, back }, before) => {
  if (before) {
    closeDialog();
    clearToast();
  }
  returning = Boolean(back);
  if (back) {
    showScreen(null);
    sit(back);
  } else showEntrance();
  refreshMenu();
  // That a table from an earlier visit has closed is no news.
  if (reason && (before || status !== NO_SUCH_TABLE)) toast(refusal(reason), "lasting");
});

on("refused", ({ reason }) => toast(refusal(reason)));

function showEntrance(address) {
  if (invitedTo()) showJoin(invitedTo(), showDeal);
  else if (address === "join" && offers("people")) showJoinByCode();
  else showDeal();
}

guardPresses();
watchConnection();
// With no seat there is no socket to tell of a restart.
setInterval(() => session.state || document.hidden || refreshMenu(), MENU_CHECK_MS);
await loadSymbols();
const { tab, latest } = savedTickets();
if (!invitedTo() && !tab) borrowed = latest;
const ticket = invitedTo() ? tab?.code === invitedTo() && tab : (tab ?? latest);
returning = Boolean(ticket);
if (ticket) sit(ticket);
followAddresses((address) => returning || session.state || showEntrance(address));
collectCosts();
