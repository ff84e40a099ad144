/** The moves that cost most, to jump to. */

import { html, setAttributes } from "../dom.js";
import { percent } from "../verdicts.js";
import { capitalised, deed } from "../words.js";

export function faultList(walk) {
  const { faults, positions } = walk;
  const buttons = faults.map((fault) =>
    html(
      `button.${fault.grade}`,
      { title: capitalised(fault.grade), onclick: () => walk.goTo(fault.place) },
      html("b", {}, `−${percent(fault.cost)}`),
      html("span.deed", {}, deed(positions[fault.place].event)),
      html("small", {}, walk.when(fault)),
    ),
  );
  walk.follow(() =>
    buttons.forEach((button, rank) => {
      const current = faults[rank] === walk.verdict;
      setAttributes(button, { "aria-current": current });
      if (current) button.scrollIntoView({ block: "nearest", inline: "nearest" });
    }),
  );
  const items = buttons.map((button) => html("li", {}, button));
  return html(
    "section.faults",
    {},
    html("h3", {}, "Costliest moves"),
    items.length > 0 ? html("ol", {}, items) : html("p.note", {}, "No mistakes. Well played."),
  );
}
