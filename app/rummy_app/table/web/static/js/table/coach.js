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

/** A line could otherwise break between a card and the comma or full stop after it. */
function sentences(text) {
  const parts = text.split(/(\w+[♣♦♥♠][.,:;])/).map(reasonWords);
  return parts.map((part, place) => (place % 2 ? html("span.together", {}, part) : part));
}

function lessonNote({ topic, text }) {
  const words = html("p", {}, html("span.badge", {}, topic), " ", sentences(text));
  return html("div.coach-note.hint.lesson", {}, words);
}

function note(said) {
  const dismiss = () => {
    dismissed = JSON.stringify(said);
    renderCoach(session.state);
  };
  const verdict = said.grade && [gradeBadge(said), " Better: ", instruction(said.best), ". "];
  const aim = said.aim && [html("span.aim", {}, sentences(said.aim)), " "];
  return html(
    `div.coach-note.${said.grade ?? "hint"}`,
    {},
    !verdict && icon("hint"),
    iconButton("close", "Dismiss", dismiss),
    html("p", {}, verdict, aim, said.reason && sentences(said.reason)),
  );
}
