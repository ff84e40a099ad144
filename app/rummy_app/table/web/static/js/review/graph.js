/** The chance of winning through the game. It is also a slider that moves the board. */

import { fill, html, svg } from "../dom.js";
import { curve, dot, level, plot, upright } from "../plot.js";
import { percent } from "../verdicts.js";

export function chanceGraph(walk) {
  const { positions, chances, faults } = walk;
  const last = positions.length - 1;
  const point = ({ place, chance }) => [place / last, chance];
  const known = chances.length > 0;
  const ends = known && [chances[0].chance, chances.at(-1).chance];
  const points = known && [[0, ends[0]], ...chances.map(point), [1, ends[1]]];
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
    const latest = chances.findLast(({ place }) => place <= walk.place) ?? chances[0];
    slider.value = walk.place;
    slider.ariaValueText = walk.when(walk.position);
    fill(reading, known && percent(latest.chance));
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
