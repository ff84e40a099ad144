/** The screen between two people's turns on one device. The hand is not sent until it lifts. */

import { button, byId, html, redraw } from "../dom.js";
import { screenChanged } from "../presses.js";
import { request } from "../session.js";
import { dealOf } from "./order.js";
import { avatar } from "./plate.js";

const curtain = byId("handover");

export function renderHandover({ game, seats }) {
  const { seat } = game.view;
  const awaited = game.handover ? `${dealOf(game)}/${seat}` : "";
  const falling = game.handover && curtain.dataset.awaited !== awaited;
  curtain.dataset.awaited = awaited;
  curtain.hidden = !game.handover;
  for (const part of curtain.parentNode.children) part.inert = game.handover && part !== curtain;
  redraw(curtain, seats[seat].name, (name) => [
    avatar(seat, false),
    html("h2", {}, `Pass the device to ${name}`),
    html("p", {}, "The cards stay hidden until then."),
    button("Show my hand", () => request("uncover"), "primary"),
  ]);
  if (!falling) return;
  curtain.lastChild.focus();
  screenChanged(curtain);
}
