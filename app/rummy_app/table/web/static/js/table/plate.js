/** A seat's name plate. */

import { html, icon } from "../dom.js";
import { counted } from "../words.js";

export function avatar(seat, isBot) {
  return html(`span.avatar.seat-${seat}`, {}, icon(isBot ? "bot" : "person"));
}

export function plate({ seat, bot, name, away, score }) {
  const detail = html("small", {}, away ? "away" : counted(score, "pt"));
  return [avatar(seat, bot), html("span.who", {}, html("strong.name", {}, name), detail)];
}
