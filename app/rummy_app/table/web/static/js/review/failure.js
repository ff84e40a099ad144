/** Why a game cannot be reviewed. It stays until it is closed, with the file's line at fault. */

import { button, html } from "../dom.js";
import { sentence } from "../words.js";

const LINES_AROUND = 2;
const LONGEST_LINE = 160;

export function failure({ record, file }, { message, passing }, onAgain, onClose) {
  const line = Number(message.match(/\bline (\d+)/i)?.[1]);
  return html(
    "section.failure",
    { role: "alert" },
    html("h2", {}, `${file ?? "This game"} cannot be reviewed${passing ? " just now" : ""}`),
    html("p.refused", {}, sentence(message)),
    record && line > 0 && excerpt(record, line),
    html(
      "footer",
      {},
      button("Close", onClose),
      passing && button("Try again", onAgain, "primary"),
    ),
  );
}

function excerpt(record, faulty) {
  const first = Math.max(faulty - LINES_AROUND, 1);
  const lines = record.split("\n").slice(first - 1, faulty + LINES_AROUND);
  const row = (text, place) =>
    html(
      "li",
      { "aria-current": first + place === faulty },
      html("b", {}, first + place),
      html("span", {}, text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text),
    );
  return html("ol", { "aria-label": `The lines around line ${faulty}` }, lines.map(row));
}
