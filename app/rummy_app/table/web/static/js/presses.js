/**
 * Keeps one gesture from acting on two screens.
 *
 * The browser says when a click is the rest of a double-click, and when a key is only being held
 * down. Those are dropped if the screen has changed since they began. A new press always counts.
 */

let hasChanged = false;

export function screenChanged() {
  hasChanged = true;
}

export function guardPresses() {
  addEventListener("click", (event) => guard(event, event.detail > 1), { capture: true });
  addEventListener("keydown", (event) => guard(event, event.repeat), { capture: true });
}

function guard(event, continuesGesture) {
  hasChanged &&= continuesGesture;
  if (!hasChanged) return;
  event.preventDefault();
  event.stopPropagation();
}
