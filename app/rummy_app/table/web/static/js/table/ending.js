/** Following a round to its end: the count, the fanfare and the result. */

import { countCost } from "../costs.js";
import { closeDialog, openDialogName } from "../dialogs/dialog.js";
import { openResult } from "../dialogs/result.js";
import { keepGame } from "../games.js";
import { on } from "../session.js";
import { playTune } from "../sound.js";
import { countGame } from "../statistics.js";
import { isStill } from "./motion.js";

/** Time to watch the last card land. */
const PAUSE_MS = 1000;

const isOver = (state) => state?.game?.view.phase === "over";
let timer;

on("closed", () => clearTimeout(timer));

// Someone who was away for a whole game comes back to the lobby.
on("state", (state, before) => {
  if (state.game || !before?.game) return;
  clearTimeout(timer);
  closeDialog();
});

export function followEnding(state, before) {
  if (state.game.over) for (const note of [countGame, keepGame, countCost]) note(state);
  if (!isOver(state)) clearTimeout(timer);
  else if (!isOver(before))
    timer = setTimeout(() => reveal(state), before && !isStill() ? PAUSE_MS : 0);
}

function reveal({ game: { view }, seats }) {
  const victor = view.winner ?? view.last_round.knock?.scorer ?? view.last_round.went_out;
  playTune(seats[victor]?.yours ? "won" : "lost");
  if (openDialogName() !== "result") openResult();
}
