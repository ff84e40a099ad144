/** Showing the turn's countdown. The server keeps the time. */

import { onDialogToggle, openDialogName } from "../dialogs/dialog.js";
import { byId } from "../dom.js";
import { on, request, session } from "../session.js";
import { playTune } from "../sound.js";

const URGENT_SECONDS = 5;

const clock = byId("clock");
let timer;

onDialogToggle(pauseWhileAway);
document.addEventListener("visibilitychange", pauseWhileAway);
for (const type of ["closed", "offline"]) on(type, () => clearTimeout(timer));

export function renderClock({ game, settings }) {
  const { left, running } = game.countdown;
  clearTimeout(timer);
  clock.hidden = left === null;
  clock.toggleAttribute("data-paused", !running);
  pauseWhileAway();
  if (left === null) return;

  const deadline = performance.now() + 1000 * left;
  const tick = () => {
    const remainingMs = Math.max(deadline - performance.now(), 0);
    const seconds = Math.ceil(remainingMs / 1000);
    const urgent = running && seconds <= URGENT_SECONDS;
    if (urgent && game.can_move && clock.textContent !== String(seconds)) playTune("tick");
    clock.textContent = seconds;
    clock.style.setProperty("--left", seconds / settings.countdown);
    clock.toggleAttribute("data-urgent", urgent);
    if (running && seconds > 0) timer = setTimeout(tick, remainingMs % 1000);
  };
  tick();
}

/** With no friend kept waiting, the clock stops while the player reads or looks elsewhere. */
function pauseWhileAway() {
  const { state } = session;
  if (!state?.game || state.devices > 1 || !state.settings.countdown) return;
  const paused = document.hidden || openDialogName() !== null;
  if (paused !== state.paused) request("pause", { paused });
}
