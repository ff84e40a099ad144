/** The page's one dialog. Opening another takes its place. */

import { button, byId, fill, html, iconButton } from "../dom.js";

const dialog = byId("dialog");

dialog.addEventListener("click", ({ target }) => {
  if (target === dialog) closeDialog(); // only the backdrop is bare
});

export function openDialog({ name, title, body, actions }) {
  dialog.dataset.name = name;
  fill(
    dialog,
    html(
      "header",
      {},
      html("h2", { id: "dialog-title" }, title),
      iconButton("close", "Close", closeDialog),
    ),
    html("div.body", { tabindex: -1 }, body),
    actions && html("footer", {}, actions),
  );
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector(".primary") ?? dialog.querySelector(".body")).focus();
}

export function closeDialog() {
  dialog.close();
}

/** The name of the dialog that is open, or null. */
export function openDialogName() {
  return dialog.open ? dialog.dataset.name : null;
}

export function onDialogToggle(listener) {
  new MutationObserver(listener).observe(dialog, { attributeFilter: ["open"] });
}

export function askFirst({ title, warning, yes, onYes }) {
  const agree = () => {
    closeDialog();
    onYes();
  };
  const actions = [button("Cancel", closeDialog), button(yes, agree, "primary")];
  openDialog({ name: "question", title, body: html("p", {}, warning), actions });
}
