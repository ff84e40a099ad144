/** Gin as the table shows it: `knocking.py` in the page. Every figure is the engine's. */

import { bestMelds } from "../rummy/index.js";

const laysDown = ({ move }) => move.startsWith("meld") || move.startsWith("layoff");

/** What the mover may discard now, those that leave the least deadwood first. */
export function discards(game, { hand, legal_moves, rules }) {
  const choices = Object.entries(game.knocks()).map(([knock, deadwood]) => {
    return { card: knock.split(" ")[1], deadwood, knock };
  });
  const knocking = choices.map(({ card }) => card);
  for (const card of hand) {
    if (knocking.includes(card) || !legal_moves.includes(`discard ${card}`)) continue;
    const kept = hand.filter((other) => other !== card);
    choices.push({ card, deadwood: bestMelds(kept, rules).deadwood, knock: null });
  }
  return choices.sort((one, other) => one.deadwood - other.deadwood);
}

/** Whether the mover has laid cards down, in a game with knocking. */
export const isMidKnock = (game) => !game.isOver && game.history.slice(-1).some(laysDown);

/** The events of the knock that ended the view's round, told as one. */
export function wholeKnock({ phase, history, last_round: result }) {
  if (phase !== "over" || !result.knock) return null;
  const after = history.findIndex(laysDown);
  const cards = history.slice(after).flatMap((event) => event.cards);
  const verb = result.knock.kind === "gin" ? "gin" : "knock";
  const move = history.at(-1).move.startsWith("discard") ? `${verb} ${cards.at(-1)}` : verb;
  return { seat: result.went_out, move, cards, after };
}
