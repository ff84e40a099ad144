/** Marks for a graph that stretches to its box. A point is `[x, y]`, each from 0 to 1, y upward. */

import { svg } from "./dom.js";

const share = (part) => `${100 * part}%`;

export const plot = (attributes, ...marks) => svg("svg", { class: "plot", ...attributes }, marks);

/** A line through the points, or with `filled` the area under it. */
export function curve(points, kind, filled = false) {
  const floor = filled ? [points.at(-1), points[0]].map(([x]) => [x, 0]) : [];
  const path = [...points, ...floor].map(([x, y]) => `${x},${1 - y}`).join(" ");
  const shape = svg(filled ? "polygon" : "polyline", { class: kind, points: path });
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, shape);
}

export function dot([x, y], kind, radius) {
  return svg("circle", { class: kind, cx: share(x), cy: share(1 - y), r: radius });
}

export function level(y, kind) {
  return svg("line", { class: kind, x1: 0, x2: "100%", y1: share(1 - y), y2: share(1 - y) });
}

export function upright(x, kind) {
  return svg("line", { class: kind, x1: share(x), x2: share(x), y1: 0, y2: "100%" });
}

export function caption([x, y], text) {
  return svg("text", { x: share(x), y: share(1 - y), dx: -7, dy: 4 }, text);
}
