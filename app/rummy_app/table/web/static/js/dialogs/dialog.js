/** The page's one dialog, which is drawn again at every change. Opening another takes its place. */

import { setAddress } from "../address.js";
import { changed, onChange } from "../changes.js";
import { button, byId, fill, html, iconButton, keepingFocus, refill } from "../dom.js";
import { screenChanged } from "../presses.js";
import { on, session } from "../session.js";

const dialog = byId("dialog");
/** What `openDialog` was last given, and the parts that it fills. */
let shown = null;

dialog.addEventListener("click", ({ target }) => {
  if (target === dialog) dismissDialog(); // only the backdrop is bare
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  dismissDialog();
});
dialog.addEventListener("close", () => dialog.open || closeDialog()); // by the browser itself
for (const type of ["state", "refused", "offline"]) on(type, changed);
onChange(() => shown && keepingFocus(dialog, redrawDialog, shown.body));

/**
 * `draw()` gives the `title`, `body` and `actions` as they should be now, or null once the dialog
 * no longer applies, which closes it. It may add the parts of an `address`, and a `fit` to run on
 * what was drawn. A part that looks the same is kept, so a handler must look up what it needs.
 *
 * `onDismiss` takes the place of closing when the dialog is left unanswered.
 * `unbidden` is for one that comes up by itself, which a key meant for the table must not answer.
 */
export function openDialog({ name, draw, unbidden, onDismiss = closeDialog }) {
  const title = html("h2", { id: "dialog-title" });
  const [body, footer] = [html("div.body", { tabindex: -1 }), html("footer", {})];
  shown = { draw, onDismiss, title, body, footer };
  dialog.dataset.name = name;
  const header = html("header", {}, title, iconButton("close", "Close", dismissDialog));
  fill(dialog, header, body, footer);
  redrawDialog();
  if (!shown) return;
  ((!unbidden && dialog.querySelector(".primary")) || body).focus();
  screenChanged();
}

/** A `draw` that is given the table's state, and applies only while there is a game. */
export const inGame = (draw) => () => (session.state?.game ? draw(session.state) : null);

function redrawDialog() {
  const content = shown.draw();
  if (!content) return closeDialog();
  refill(shown.title, html("span", {}, content.title));
  refill(shown.body, content.body);
  refill(shown.footer, content.actions);
  shown.address = content.address ?? null;
  setAddress("dialog", shown.address);
  if (!dialog.open) dialog.showModal();
  content.fit?.();
}

export function closeDialog() {
  if (dialog.open) screenChanged();
  shown = null;
  setAddress("dialog", null);
  dialog.close();
}

/** For Back, which has nothing to do with a dialog that the game brought up. */
export function closeAddressedDialog() {
  if (shown?.address) closeDialog();
}

function dismissDialog() {
  shown.onDismiss();
}

/** The name of the dialog that is open, or null. */
export function openDialogName() {
  return dialog.open ? dialog.dataset.name : null;
}

export function onDialogToggle(listener) {
  new MutationObserver(listener).observe(dialog, { attributeFilter: ["open"] });
}

/**
 * The question goes once `applies()` is false. `warning` is text, or a function that gives it.
 * `onNo` reopens the dialog that the question came from, whose `address` it keeps meanwhile.
 */
export function askFirst({ title, warning, yes, onYes, onNo, address, applies = () => true }) {
  const agree = () => {
    closeDialog();
    onYes();
  };
  const draw = () =>
    applies() && {
      title,
      body: html("p", {}, typeof warning === "function" ? warning() : warning),
      actions: [button("Cancel", dismissDialog), button(yes, agree, "primary")],
      address,
    };
  openDialog({ name: "question", draw, onDismiss: onNo });
}
