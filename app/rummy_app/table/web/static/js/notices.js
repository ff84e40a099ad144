/** Telling the player what has happened at the table since they were last told. */

import { closeDialog, openDialog, openDialogName } from "./dialogs/dialog.js";
import { button, html } from "./dom.js";
import { markUnread } from "./table/records.js";
import { amendTicket, savedTickets } from "./tickets.js";
import { toast } from "./toast.js";

/** More would not be read in time. The log has them all. */
const MOST_IN_A_TOAST = 2;
const SET_BACK = "The server was restarted without the latest moves, so the game has gone back.";

export function tellNotices({ notices, version }, before) {
  if (version < before?.version) {
    amendTicket({ told: notices.at(-1)?.number }); // their numbers have gone back too
    return toast(SET_BACK, "lasting");
  }
  const told = savedTickets().tab?.told ?? 0;
  const news = notices.filter(({ number, own }) => number > told && !own);
  if (news.length === 0) return;
  amendTicket({ told: news.at(-1).number });
  markUnread(openDialogName() !== "records");
  const abandoned = news.findLast(({ kind }) => kind === "abandoned");
  const texts = news.slice(-MOST_IN_A_TOAST).map(({ text }) => text);
  if (abandoned) openAbandoned(abandoned);
  else toast(texts.join(" "), "news");
}

/** Losing a game in play is too much for a toast. */
function openAbandoned({ text }) {
  const draw = () => ({
    title: "A new game was dealt",
    body: [html("p", {}, text), html("p.note", {}, "It does not count in your statistics.")],
    actions: button("Go on", closeDialog, "primary"),
  });
  openDialog({ name: "abandoned", draw, unbidden: true });
}
