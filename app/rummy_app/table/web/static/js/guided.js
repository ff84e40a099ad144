/** The ways into and out of a guided round. A menu that offers none shows none of them. */

import { menu, openGuided } from "./api.js";
import { closeDialog, openDialog } from "./dialogs/dialog.js";
import { button, fill, html, iconButton, showScreen } from "./dom.js";
import { preferences } from "./preferences.js";
import { on, session, sitAside } from "./session.js";
import { StoredRecord } from "./storage.js";
import { dealAnew, leaveTable } from "./table/leaving.js";
import { reasonWords } from "./verdicts.js";
import { refusal } from "./words.js";

const stored = new StoredRecord("guided");

const rounds = () => menu.guided_rounds ?? [];
/** A record that cannot be read is from someone who has been here before. */
const isNewcomer = () => stored.read() !== null && !stored.read().offered;
const noteOffered = () => isNewcomer() && stored.write({ offered: true });

on("state", noteOffered);

/** The offer on the deal screen, until it is taken up or dismissed, or a seat is taken. */
export function guidedOffer() {
  if (rounds().length === 0 || !isNewcomer()) return [];
  const dismiss = () => {
    noteOffered();
    offer.remove();
  };
  const offer = html(
    "aside.guided-offer",
    { "aria-label": "For new players" },
    html("p", {}, "New to Rummy?"),
    guidedButton(),
    iconButton("close", "No, thanks", dismiss),
  );
  return [offer];
}

export const guidedButton = (style) =>
  rounds().length > 0 && button("Learn by playing", chooseRound, style);

/** What the result of a guided round says, and its buttons. */
export function guidedSummary({ topic, text }) {
  return html("p.guided-summary", {}, html("strong", {}, `${topic}. `), reasonWords(text));
}

export function guidedActions() {
  return [button("Try again", () => dealAnew()), button("Done", () => leaveTable(), "primary")];
}

function chooseRound() {
  const trouble = html("p.guided-trouble", { role: "alert" });
  const choices = html(
    "fieldset.guided-rounds",
    {},
    rounds().map(({ name, title, about }) =>
      button([html("strong", {}, title), " ", html("small", {}, about)], () => start(name)),
    ),
  );
  async function start(round) {
    choices.disabled = true;
    try {
      const pace = menu.paces.find((pace) => pace === preferences.pace);
      const ticket = await openGuided({ round, name: preferences.name, pace });
      if (!choices.checkVisibility()) return; // the player has closed the dialog meanwhile
      closeDialog();
      showScreen(null);
      sitAside(ticket);
    } catch (error) {
      fill(trouble, refusal(error.message));
      choices.disabled = false;
    }
  }
  const about = "Play one short round, with each move explained. It is not counted.";
  const body = () => [html("p", {}, about), choices, meanwhile(session.state), trouble];
  openDialog({ name: "guided", draw: () => ({ title: "Learn by playing", body: body() }) });
}

function meanwhile(state) {
  if (!state || state.retry) return null;
  const others = state.devices > 1 ? " Until then, the others see you as away." : "";
  return html("p.note", {}, `Done brings you back to this table.${others}`);
}
