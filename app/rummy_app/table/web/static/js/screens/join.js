/** Taking a seat at a friend's table. */

import { joinRoom, menu } from "../api.js";
import { button, html } from "../dom.js";
import { labelled, textInput } from "../fields.js";
import { prefer, preferences } from "../preferences.js";
import { sit } from "../session.js";
import { savedTickets } from "../tickets.js";
import { seatForm, showPanel } from "./panel.js";

/** The room code in a pasted link, or in a code that was typed in any case and spacing. */
export function codeIn(text) {
  const code = text.match(/[?&]room=(\w*)/i)?.[1] ?? text;
  return code.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
}

export function showJoin(code, onBack) {
  const { latest } = savedTickets();
  const onType = (text) => {
    code = codeIn(text);
    // A link that is being typed must be left whole until its code is.
    if (/room=\w{6}/i.test(text)) codeInput.value = code;
  };
  const codeInput = textInput(code, onType, {
    class: "code-input",
    autocapitalize: "characters",
    spellcheck: "false",
    placeholder: "Code or link",
    required: true,
  });
  const seated = latest?.code === code;
  const whose = latest?.name ? `${latest.name}’s` : "your";
  const form = seatForm(
    seated ? "Join as someone else" : "Join",
    () => joinRoom(code, preferences.name),
    html("h2", {}, "Join a friend’s table"),
    seated && button(`Return to ${whose} seat`, () => sit(latest), "primary"),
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
