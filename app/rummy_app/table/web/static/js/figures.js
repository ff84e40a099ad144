/** A table of numbers, whose rows each begin with their heading. */

import { html } from "./dom.js";

export function figures({ label, head, rows, foot }) {
  const row = ([heading, ...cells]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, heading),
      cells.map((cell) => html("td", {}, cell ?? "–")),
    );
  const headings = head.map((heading) =>
    html("th", { scope: "col" }, html("span", {}, html("span.name", {}, heading))),
  );
  return html(
    "table.figures",
    { "aria-label": label },
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, rows.map(row)),
    foot && html("tfoot", {}, row(foot)),
  );
}
