/**
 * The screen between two people's turns on one device. The hand is not sent until it lifts.
 *
 * Whoever has just played may still be pressing, so it lifts only for what no move uses: a long
 * press, a key of its own, or a button that a screen reader has to be moved on to.
 */

import { byId, html, redraw } from "../dom.js";
import { request, session } from "../session.js";
import { dealOf } from "./order.js";
import { avatar } from "./plate.js";

const HOLD_MS = 700;

const curtain = byId("handover");

export function renderHandover({ game, seats }) {
  const { seat } = game.view;
  curtain.hidden = !game.handover;
  for (const part of curtain.parentNode.children) part.inert = game.handover && part !== curtain;
  // Each hand-over has its own controls, so a hold that began for one cannot end on another.
  const before = curtain.firstChild;
  const awaited = game.handover && [dealOf(game), seat, seats[seat].name];
  redraw(curtain, awaited, () => awaited && contents(seat, seats[seat].name));
  if (curtain.firstChild !== before) curtain.querySelector("h2")?.focus();
}

export function uncover() {
  if (!session.state.game.handover) return;
  document.activeElement.blur(); // the last player may have left it on a button
  request("uncover");
}

function contents(seat, name) {
  return [
    avatar(seat, false),
    html("h2", { tabindex: -1 }, `Pass the device to ${name}`),
    html("p", {}, "The cards stay hidden until then."),
    html("button.unseen", { tabindex: -1, onclick: uncover }, `Show ${name}’s hand`),
    holdPad(),
    html("p.by-key", {}, "Or press V to view it."),
  ];
}

/** It acts on letting go, so sliding off it takes the press back. */
function holdPad() {
  const pad = html(
    "div.primary.hold",
    { "aria-hidden": true },
    html("span", {}, "Hold to show my hand"),
    html("span", {}, "Now let go"),
  );
  pad.style.setProperty("--hold", `${HOLD_MS}ms`);
  let press = null;
  let timer;
  const reset = () => {
    press = null;
    clearTimeout(timer);
    delete pad.dataset.hold;
  };
  pad.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    pad.releasePointerCapture(event.pointerId); // or a finger could never leave it
    press = event;
    pad.dataset.hold = "begun";
    timer = setTimeout(() => (pad.dataset.hold = "done"), HOLD_MS);
  };
  pad.onpointerup = ({ pointerId, timeStamp }) => {
    if (pointerId === press?.pointerId && timeStamp - press.timeStamp >= HOLD_MS) uncover();
    reset();
  };
  pad.onpointerleave = pad.onpointercancel = reset;
  pad.oncontextmenu = (event) => event.preventDefault(); // a phone's answer to a long press
  return pad;
}
