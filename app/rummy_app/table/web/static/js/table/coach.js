/** The note above the status line: a lesson, why a hint is good, or why the last move was not. */

import { byId, html, icon, iconButton, redraw } from "../dom.js";
import { preferences } from "../preferences.js";
import { session } from "../session.js";
import { gradeBadge, reasonWords } from "../verdicts.js";
import { instruction } from "../words.js";
import { selection } from "./selection.js";

const area = byId("coach");
let dismissed = null;

export function renderCoach({ game }) {
  if (game.lesson) return redraw(area, !game.over && game.lesson, (due) => due && lessonNote(due));
  const { hint } = selection;
  const due = hint?.aim || hint?.reason ? hint : preferences.coach && game.remark;
  if (!due) dismissed = null;
  redraw(area, JSON.stringify(due) !== dismissed && due, (said) => said && note(said));
}

function lessonNote({ topic, text }) {
  const words = html("p", {}, html("span.badge", {}, topic), " ", reasonWords(text));
  return html("div.coach-note.hint.lesson", {}, words);
}

function note(said) {
  const dismiss = () => {
    dismissed = JSON.stringify(said);
    renderCoach(session.state);
  };
  const verdict = said.grade && [gradeBadge(said), " Better: ", instruction(said.best), ". "];
  const aim = said.aim && [html("span.aim", {}, reasonWords(said.aim)), " "];
  return html(
    `div.coach-note.${said.grade ?? "hint"}`,
    {},
    !verdict && icon("hint"),
    html("p", {}, verdict, aim, said.reason && reasonWords(said.reason)),
    iconButton("close", "Dismiss", dismiss),
  );
}
