/** The chance of winning through the game. It is also a slider that moves the board. */

import { fill, html, svg } from "../dom.js";
import { curve, dot, level, plot, upright } from "../plot.js";
import { percent } from "../verdicts.js";

export function chanceGraph(walk) {
  const { positions, verdicts, faults, seat } = walk;
  const last = positions.length - 1;
  const point = ({ place, chance }) => [place / last, chance];
  const winner = positions[last].ending?.winner ?? null;
  const outcome = winner === null ? verdicts.at(-1)?.chance : Number(winner === seat);
  const known = verdicts.length > 0;
  const points = known && [[0, verdicts[0].chance], ...verdicts.map(point), [1, outcome]];
  const rounds = positions.map(({ ending }, place) => ending && upright(place / last, "grid"));

  const cursor = svg("g", {});
  const reading = html("b", {});
  const total = html("small", {}, `${percent(walk.totalCost)} given up in all`);
  const slider = html("input", {
    type: "range",
    max: last,
    "aria-label": "Position in the game",
    oninput: () => walk.goTo(slider.valueAsNumber),
  });
  walk.follow(() => {
    const latest = verdicts.findLast(({ place }) => place <= walk.place) ?? verdicts[0];
    const chance = walk.isAtEnd ? outcome : latest?.chance;
    slider.value = walk.place;
    slider.ariaValueText = walk.when(walk.position);
    fill(reading, known && percent(chance));
    fill(cursor, upright(walk.place / last, "cursor"));
  });
  const marks = [
    known && [curve(points, "area", true), curve(points, "line")],
    level(0.5, "grid"),
    rounds.slice(0, -1),
    cursor,
    faults.toReversed().map((fault) => dot(point(fault), fault.grade, 4)),
  ];
  return html(
    "figure.chances",
    {},
    html("figcaption", {}, html("h3", {}, "Winning chance"), reading, total),
    html("div", {}, plot({ "aria-hidden": true }, marks), slider),
  );
}
