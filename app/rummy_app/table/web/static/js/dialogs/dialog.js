/** The page's one dialog. Opening another takes its place. */

import { button, byId, fill, html, iconButton } from "../dom.js";
import { screenChanged } from "../presses.js";
import { on, session } from "../session.js";

const dialog = byId("dialog");
/** The latest dialog's `onDismiss`, and what keeps it up to date. */
let shown = {};

dialog.addEventListener("click", ({ target }) => {
  if (target === dialog) dismissDialog(); // only the backdrop is bare
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  dismissDialog();
});
on("state", (state) => dialog.open && state.game && shown.follow?.(state));

/**
 * `unbidden` is for one that comes up by itself. `onDismiss` takes the place of closing when it
 * is left unanswered.
 */
export function openDialog({ name, title, body, actions, unbidden, onDismiss = closeDialog }) {
  shown = { onDismiss };
  dialog.dataset.name = name;
  fill(
    dialog,
    html(
      "header",
      {},
      html("h2", { id: "dialog-title" }, title),
      iconButton("close", "Close", dismissDialog),
    ),
    html("div.body", { tabindex: -1 }, body),
    actions && html("footer", {}, actions),
  );
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector(".primary") ?? dialog.querySelector(".body")).focus();
  screenChanged(unbidden && dialog);
}

/** While the dialog just opened stays, call `reopen` whenever `factsOf(state)` changes. */
export function reopenOnChange(factsOf, reopen) {
  const facts = JSON.stringify(factsOf(session.state));
  shown.follow = (state) => JSON.stringify(factsOf(state)) === facts || reopen();
}

export function closeDialog() {
  if (dialog.open) screenChanged();
  dialog.close();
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

/** `onNo` reopens the dialog that the question came from, if there was one. */
export function askFirst({ title, warning, yes, onYes, onNo }) {
  const agree = () => {
    closeDialog();
    onYes();
  };
  const actions = [button("Cancel", dismissDialog), button(yes, agree, "primary")];
  openDialog({ name: "question", title, body: html("p", {}, warning), actions, onDismiss: onNo });
}
