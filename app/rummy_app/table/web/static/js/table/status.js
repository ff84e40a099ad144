/** The line above the hand: whose seat it is, and what to do now. */

import { openResult, outcome } from "../dialogs/result.js";
import { button, byId, html, redraw } from "../dom.js";
import { request } from "../session.js";
import { instruction, movesOf, nameOf, told, withChips } from "../words.js";
import { removePlayer } from "./leaving.js";
import { plate } from "./plate.js";
import { knockDiscard, selectedLayoffs, selection } from "./selection.js";

export function renderStatus(state) {
  const { can_move, view } = state.game;
  const { seat } = view;
  redraw(byId("own-plate"), { seat, name: nameOf(state, seat), score: view.scores[seat] }, plate);
  byId("status").toggleAttribute("data-moving", can_move);
  // A screen reader speaks every redraw, so there is one only when the words change.
  const words = html("span", {}, prompt(state));
  redraw(byId("prompt"), words.innerHTML, () => words);
}

function prompt(state) {
  const { can_move, view } = state.game;
  if (view.phase === "over") return [outcome(state), " ", button("Results", openResult, "link")];
  if (!can_move) return watching(state);
  if (selection.hint) {
    const move = instruction(selection.hint.move, view.discard_pile.at(-1));
    return [state.game.lesson ? "Next: " : "Hint: ", move];
  }
  if (view.phase === "draw") return drawing(state.game);
  if (state.knocking) return discarding(state.game.holding);
  const places = selectedLayoffs().length;
  if (places > 1) return "Choose where to lay it off";
  if (places === 1) return "Lay it off, or discard it";
  return state.game.plays.length ? "Lay cards down, or discard" : "Discard to end your turn";
}

function drawing({ offered, view }) {
  if (offered) return withChips(`Take ${view.discard_pile.at(-1)}, or pass`);
  const allPassed = view.history.at(-1)?.move === "pass";
  return allPassed ? "All passed: draw from the stock" : "Your turn: draw a card";
}

function discarding({ at_the_wall }) {
  const { knock, deadwood } = knockDiscard() ?? {};
  if (knock && !deadwood) return "You can go gin!";
  if (at_the_wall && knock) return "Last turn: knock, or the round is void";
  if (at_the_wall) return "Last turn: a discard voids the round";
  return knock ? "Knock, or discard and play on" : "Discard to end your turn";
}

function watching(state) {
  const { standing_in, view } = state.game;
  const mover = state.seats[view.to_move];
  if (mover.away && !standing_in) {
    const ways = [
      state.may.stand_in && button("Let a bot play", () => request("stand_in"), "link"),
      mover.replaceable && button("Remove…", () => removePlayer(view.to_move), "link"),
    ];
    const who = html("span.away", {}, html("span.name", {}, mover.name), " is away. ");
    return [who, html("span.together", {}, ways)];
  }
  const latest = movesOf(state.game).at(-1);
  if (latest && (latest.seat === view.to_move || mover.bot)) return told(state, latest);
  return standing_in ? "A bot finishes the turn" : `Waiting for ${mover.name}`;
}
