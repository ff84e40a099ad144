/** Drawing cards, on a face of 100 by 140. */

import { html, svg } from "../dom.js";
import { cardName, rankLabel } from "./notation.js";

const [LEFT, MIDDLE, RIGHT] = [33, 50, 67];
const CENTRE = 70;
const UPSIDE_DOWN = `rotate(180 ${MIDDLE} ${CENTRE})`;

/** For each rank, the heights of its pairs of pips and of its single ones. */
const PIPS = {
  2: [[], [30, 110]],
  3: [[], [30, 70, 110]],
  4: [[30, 110], []],
  5: [[30, 110], [70]],
  6: [[30, 70, 110], []],
  7: [[30, 70, 110], [50]],
  8: [
    [30, 70, 110],
    [50, 90],
  ],
  9: [[28, 56, 84, 112], [70]],
  T: [
    [28, 56, 84, 112],
    [42, 98],
  ],
};

export async function loadSymbols() {
  const address = new URL("../../images/symbols.svg", import.meta.url);
  const source = await (await fetch(address)).text();
  document.body.append(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
}

/** A face with a large index, which reads at any size. */
export function smallCard(card) {
  return face(card, boldFace(card));
}

/** A face with its pips where the screen has room for them. The style sheet chooses. */
export function fullCard(card) {
  return face(card, boldFace(card), classicFace(card));
}

export const cardBack = () => html("span.card.back", {});

/** Overlapping small cards. */
export const cardRow = (cards) => html("span.card-row", {}, cards.map(smallCard));

function face(card, ...designs) {
  const attributes = { role: "img", "aria-label": cardName(card), "data-card": card };
  const picture = svg("svg", { viewBox: "0 0 100 140", "aria-hidden": true }, designs);
  return html(`span.card.suit-${card[1]}`, attributes, picture);
}

function boldFace(card) {
  const picture = isCourt(card) ? court(card, 32, 72, 66) : pip(card, 70, 109, 48);
  return svg("g", { class: "bold" }, index(card, 22, 38), pip(card, 22, 58, 29), picture);
}

function classicFace(card) {
  const half = () => [
    index(card, 13, 23),
    pip(card, 13, 35, 15),
    isCourt(card) && court(card, 22, 14, 56),
  ];
  return svg(
    "g",
    { class: "classic" },
    isCourt(card) && svg("rect", { class: "frame", x: 23, y: 11, width: 54, height: 118, rx: 3 }),
    half(),
    svg("g", { transform: UPSIDE_DOWN }, half()),
    !isCourt(card) && pips(card),
  );
}

function pips(card) {
  if (card[0] === "A") return pip(card, MIDDLE, CENTRE, 46);
  const [pairs, singles] = PIPS[card[0]];
  const places = [
    ...pairs.flatMap((y) => [LEFT, RIGHT].map((x) => [x, y])),
    ...singles.map((y) => [MIDDLE, y]),
  ];
  return places.map(([x, y]) => {
    const mark = pip(card, x, y, 19);
    if (y > CENTRE) mark.setAttribute("transform", `rotate(180 ${x} ${y})`);
    return mark;
  });
}

function index(card, x, size) {
  const narrowed = card[0] === "T" && { textLength: 0.95 * size, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x, y: size, "font-size": size, ...narrowed }, rankLabel(card));
}

function pip([, suit], x, y, size) {
  return symbol(`suit-${suit}`, x - size / 2, y - size / 2, size);
}

function court([rank], x, y, size) {
  return symbol(`court-${rank}`, x, y, size);
}

function symbol(id, x, y, size) {
  return svg("use", { href: `#${id}`, x, y, width: size, height: size });
}

function isCourt([rank]) {
  return "JQK".includes(rank);
}
