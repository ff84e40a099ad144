/** The score sheet and the log: beside the table, or in a dialog where there is no room. */

import { inGame, openDialog } from "../dialogs/dialog.js";
import { byId, html, redraw, redrawList } from "../dom.js";
import { figures } from "../figures.js";
import { actorOf, deed, movesOf } from "../words.js";
import { creditedName } from "./credit.js";

export function renderRecords(state) {
  const [scores, table] = [byId("scores"), scoreSheet(state)];
  const rounds = scores.querySelectorAll("tbody tr").length;
  redraw(scores, table.innerHTML, () => table);
  if (state.game.sheet.length !== rounds) scores.scrollTop = scores.scrollHeight; // the latest
  redrawList(byId("log"), logEntries(state), logLine);
}

export function openRecords() {
  const draw = inGame((state) => {
    const log = html("ol.log", {}, logEntries(state).map(logLine));
    return { title: "Scores and moves", body: [scoreSheet(state), html("h3", {}, "Moves"), log] };
  });
  openDialog({ name: "records", draw });
  markUnread(false);
}

/** Where the log is out of sight, its button shows that it holds news. */
export function markUnread(unread) {
  byId("open-records").toggleAttribute("data-unread", unread);
}

/** With more rounds than `mostRows`, the earliest share one row. */
export function scoreSheet(state, mostRows = Infinity) {
  const { sheet, view } = state.game;
  const isMatch = view.rules.target_score > 0;
  const rows = sheet.map((points, round) => [round + 1, ...points]);
  if (rows.length > mostRows) {
    const early = sheet.slice(0, rows.length - mostRows + 1);
    const sums = view.scores.map((_, seat) => early.reduce((sum, row) => sum + row[seat], 0));
    rows.splice(0, early.length, [`1–${early.length}`, ...sums]);
  }
  return figures({
    label: "Score sheet",
    head: [isMatch ? "Round" : "", ...state.seats.map((_, seat) => creditedName(state, seat))],
    rows: isMatch ? rows : [],
    foot: [isMatch ? "Total" : "Points", ...view.scores],
  });
}

/** The round's turns and the table's notices, the latest first. */
function logEntries(state) {
  const history = movesOf(state.game);
  const entries = [];
  const add = (entry) => entries.unshift({ number: entries.length, ...entry });
  const addNotices = (isDue) =>
    state.notices.filter(isDue).forEach(({ text, after }) => add({ text, old: after === null }));

  addNotices(({ after }) => after === null);
  history.forEach((event, place) => {
    addNotices(({ after }) => after === place);
    const name = actorOf(state, event);
    if (entries[0]?.name !== name) add({ seat: event.seat, name, events: [] });
    entries[0].events.push(event);
  });
  addNotices(({ after }) => after !== null && after >= history.length);
  return entries;
}

function logLine({ seat, name, events, text, old }) {
  if (text) return html("li.notice", {}, old && html("small", {}, "Earlier: "), text);
  const deeds = events.map((event, place) => [place > 0 && ", ", deed(event)]);
  return html(`li.seat-${seat}`, {}, name && [html("strong", {}, name), " "], deeds);
}
