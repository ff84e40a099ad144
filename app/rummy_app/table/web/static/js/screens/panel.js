/** The frame that the screens before a game share. */

import { fullCard } from "../cards/art.js";
import { fill, html, showScreen } from "../dom.js";
import { screenChanged } from "../presses.js";
import { sit } from "../session.js";
import { clearToast, toast } from "../toast.js";
import { refusal } from "../words.js";

export function showPanel(panel, links) {
  const fan = html("div.fan", { "aria-hidden": true }, ["JS", "QH", "KC"].map(fullCard));
  const heading = html("header", {}, fan, html("h1", {}, "Rummy"));
  fill(showScreen("start"), heading, panel, html("nav", {}, links));
  screenChanged();
}

/** A form that takes a seat with the ticket that `getTicket` brings, or shows the refusal. */
export function seatForm(label, getTicket, ...fields) {
  const submit = html("button.primary", {}, label);
  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    try {
      sit(await getTicket());
      clearToast();
    } catch (error) {
      toast(refusal(error.message));
      submit.disabled = false;
    }
  }
  return html("form.panel", { onsubmit }, fields, submit);
}
