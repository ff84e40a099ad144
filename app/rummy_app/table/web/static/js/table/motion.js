/** Cards travel from where they were to where a redraw puts them. */

import { cardBack, fullCard } from "../cards/art.js";
import { byId } from "../dom.js";

const FLIGHT_MS = 420;
const SLIDE_MS = 200;
const STAGGER_MS = 45;
const EASING = "cubic-bezier(0.3, 0.1, 0.2, 1)";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const isStill = () => reducedMotion.matches || document.hidden;

/**
 * Run `redraw`, and animate the difference.
 * `sourceOf(card)` gives the element that a card not yet on the table comes from, if any.
 */
export function withMotion(redraw, sourceOf = () => null) {
  if (isStill()) {
    redraw();
    return;
  }
  const before = new Map(shownCards().map((face) => [face.dataset.card, whereabouts(face)]));
  redraw();
  const faces = shownCards();
  for (const face of faces)
    face
      .getAnimations()
      .find(({ id }) => id === "slide")
      ?.cancel();
  let flights = 0;
  for (const [face, now] of faces.map((face) => [face, whereabouts(face)])) {
    const was = before.get(face.dataset.card);
    const from = was?.box ?? sourceOf(face.dataset.card)?.getBoundingClientRect();
    if (was?.zone === now.zone) slide(face, from, now.box);
    else if (from) flyIn(face, from, STAGGER_MS * flights++);
  }
}

/** Show a card going into a hand that cannot be seen. With no `card` it goes face down. */
export function flyAway(card, source, destination) {
  if (isStill()) return;
  const from = source.getBoundingClientRect();
  const ghost = putInAir(card ? fullCard(card) : cardBack(), from, source.offsetWidth);
  const end = { transform: shift(from, destination.getBoundingClientRect()), opacity: 0.4 };
  const timing = { duration: FLIGHT_MS, easing: EASING };
  ghost.animate([{}, { opacity: 1, offset: 0.8 }, end], timing).onfinish = () => ghost.remove();
}

/** A copy of a card, in the air just over it. */
export function likeness(face) {
  return putInAir(face.cloneNode(true), face.getBoundingClientRect(), face.offsetWidth);
}

function shownCards() {
  return [...byId("felt").querySelectorAll("[data-card]")];
}

function whereabouts(face) {
  return { box: face.getBoundingClientRect(), zone: face.closest("section") };
}

function slide(face, from, to) {
  if (Math.hypot(from.x - to.x, from.y - to.y) < 1) return;
  const timing = { id: "slide", duration: SLIDE_MS, easing: EASING };
  face.animate({ transform: [shift(to, from), "none"] }, timing);
}

function flyIn(face, from, delay) {
  const ghost = likeness(face);
  const transform = [shift(face.getBoundingClientRect(), from), "none"];
  const timing = { duration: FLIGHT_MS, delay, easing: EASING, fill: "backwards" };
  ghost.animate({ transform }, timing).onfinish = () => ghost.remove();
  face.animate({ opacity: [0, 0] }, timing);
}

function putInAir(ghost, box, width) {
  const [x, y] = centre(box);
  ghost.style.setProperty("--card", `${width}px`);
  Object.assign(ghost.style, { left: `${x}px`, top: `${y}px` });
  return byId("flights").appendChild(ghost);
}

/** The transform that lays one box over another. */
function shift(box, onto) {
  const [[x, y], [toX, toY]] = [centre(box), centre(onto)];
  return `translate(${toX - x}px, ${toY - y}px) scale(${onto.height / box.height})`;
}

function centre({ x, y, width, height }) {
  return [x + width / 2, y + height / 2];
}
