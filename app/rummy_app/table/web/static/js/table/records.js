/** The score sheet and the move log: beside the table, or in a dialog where there is no room. */

import { openDialog } from "../dialogs/dialog.js";
import { byId, html, redraw, redrawList } from "../dom.js";
import { figures } from "../figures.js";
import { session } from "../session.js";
import { deed, nameOf } from "../words.js";

export function renderRecords(state) {
  const { game, seats } = state;
  const log = byId("log");
  redraw(byId("scores"), [game.sheet, game.view.scores, seats], () => scoreSheet(state));
  redrawList(log, turns(state), turnLine);
}

export function openRecords() {
  const { state } = session;
  const log = html("ol.log", {}, turns(state).map(turnLine));
  const body = [scoreSheet(state), html("h3", {}, "Moves"), log];
  openDialog({ name: "records", title: "Scores and moves", body });
}

export function scoreSheet(state) {
  const { sheet, view } = state.game;
  const isMatch = view.rules.target_score > 0;
  return figures({
    label: "Score sheet",
    head: [isMatch ? "Round" : "", ...state.seats.map((_, seat) => nameOf(state, seat))],
    rows: isMatch ? sheet.map((points, round) => [round + 1, ...points]) : [],
    foot: [isMatch ? "Total" : "Points", ...view.scores],
  });
}

/** The round's events by turn, the latest turn first. */
function turns(state) {
  const found = [];
  for (const event of state.game.view.history) {
    const { seat } = event;
    if (found[0]?.seat !== seat) {
      const name = seat === null ? null : nameOf(state, seat);
      found.unshift({ number: found.length, seat, name, events: [] });
    }
    found[0].events.push(event);
  }
  return found;
}

function turnLine({ seat, name, events }) {
  const deeds = events.map((event, place) => [place > 0 && ", ", deed(event)]);
  return html(`li.seat-${seat}`, {}, name && [html("strong", {}, name), " "], deeds);
}
