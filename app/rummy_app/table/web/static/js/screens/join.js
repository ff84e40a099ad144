/** Taking a seat at a friend's table. */

import { joinRoom, menu } from "../api.js";
import { button, fill, html } from "../dom.js";
import { labelled, textInput } from "../fields.js";
import { prefer, preferences } from "../preferences.js";
import { sit } from "../session.js";
import { forgetLeft, savedTickets } from "../tickets.js";
import { clearToast, toast } from "../toast.js";
import { refusal } from "../words.js";
import { seatForm, showPanel } from "./panel.js";

const NO_SUCH_TABLE = 404;

/** The room code in a pasted link, or in a code that was typed in any case and spacing. */
export function codeIn(text) {
  const code = text.match(/[?&]room=(\w*)/i)?.[1] ?? text;
  return code.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
}

export function showJoin(code, onBack) {
  const onType = (text) => {
    code = codeIn(text);
    // A link that is being typed must be left whole until its code is.
    if (/room=\w{6}/i.test(text)) codeInput.value = code;
    offerReturn();
  };
  const codeInput = textInput(code, onType, {
    class: "code-input",
    autocapitalize: "characters",
    spellcheck: "false",
    placeholder: "Code or link",
    required: true,
  });
  // The name is read from the field, since another tab may have stored someone else's.
  const you = nameField();
  const typedName = () => you.querySelector("input").value;
  const ways = html("div.rows", {});
  const form = seatForm(
    "Join",
    () => join(code, typedName(), ticketNamed(code, typedName())),
    html("h2", {}, "Join a friend’s table"),
    ways,
    html("div.rows", {}, labelled("Code", codeInput), you),
  );
  function offerReturn() {
    const tickets = ticketsFor(code || savedTickets().left?.code);
    const offer = (ticket) => returnButton(ticket, typedName, offerReturn);
    fill(ways, tickets.map(offer)).hidden = tickets.length === 0;
    form.lastChild.textContent = code && tickets.length > 0 ? "Join as someone else" : "Join";
  }
  offerReturn();
  showPanel(form, button("Deal a game of your own", onBack, "link"));
}

/** One for each seat that this browser has, or had, at that table. */
function ticketsFor(code) {
  const tickets = Object.values(savedTickets()).filter((ticket) => ticket && ticket.code === code);
  return [...new Map(tickets.map((ticket) => [ticket.token, ticket])).values()];
}

/** The same name in the same browser is the same person, whichever button they press. */
function ticketNamed(code, typed) {
  return ticketsFor(code).find(({ name }) => name?.toLowerCase() === typed.trim().toLowerCase());
}

async function join(code, name, ticket) {
  return { ...ticket, ...(await joinRoom(code, name, ticket?.token)) };
}

function returnButton(ticket, typedName, onClosed) {
  const goBack = async () => {
    try {
      sit(await join(ticket.code, typedName(), ticket));
      clearToast();
    } catch (error) {
      toast(refusal(error.message));
      if (error.status !== NO_SUCH_TABLE || savedTickets().left?.code !== ticket.code) return;
      forgetLeft();
      onClosed();
    }
  };
  return button(`Return to ${ticket.name ? `${ticket.name}’s` : "your"} seat`, goBack, "primary");
}

export function nameField() {
  const attributes = { placeholder: "Your name", maxlength: menu.max_name_length };
  return labelled(
    "You",
    textInput(preferences.name, (name) => prefer({ name }), attributes),
  );
}
