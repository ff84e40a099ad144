/** Taking a seat at a friend's table. */

import { joinRoom, menu } from "../api.js";
import { button, html } from "../dom.js";
import { labelled, textInput } from "../fields.js";
import { prefer, preferences } from "../preferences.js";
import { savedTickets, sit } from "../session.js";
import { seatForm, showPanel } from "./panel.js";

export function showJoin(code, onBack) {
  const { latest } = savedTickets();
  const codeInput = textInput(code, (text) => (code = text), {
    class: "code-input",
    autocapitalize: "characters",
    spellcheck: "false",
    maxlength: 12,
    required: true,
  });
  const seated = latest?.code === code;
  const form = seatForm(
    seated ? "Join as someone else" : "Join",
    () => joinRoom(code, preferences.name),
    html("h2", {}, "Join a friend’s table"),
    seated && button("Return to your seat", () => sit(latest), "primary"),
    html("div.rows", {}, labelled("Code", codeInput), nameField()),
  );
  showPanel(form, button("Deal a game of your own", onBack, "link"));
}

export function nameField() {
  const attributes = { placeholder: "Your name", maxlength: menu.max_name_length };
  return labelled(
    "You",
    textInput(preferences.name, (name) => prefer({ name }), attributes),
  );
}
