/** Turning what the player does into requests. Whether a move is legal is for the server to say. */

import { preferences } from "../preferences.js";
import { request, session } from "../session.js";
import { playTune } from "../sound.js";
import { toast } from "../toast.js";
import { sentence, withChips } from "../words.js";
import { knockDiscard, select, selectedLayoffs, selection } from "./selection.js";
import { inSequence } from "./sequence.js";

const coaching = () => preferences.coach && { coach: true };

export const play = inSequence((move) => request("move", { move, ...coaching() }));
export const pass = () => play("pass");
export const takeDiscard = () => play("draw discard");
export const discard = (card) => play(`discard ${card}`);
export const undo = inSequence(() => request("undo"));
export const autoMeld = inSequence(() => request("auto_meld", coaching()));
export const askHint = inSequence(() => request("hint", { explain: true }));
export const drawOrPass = inSequence(() => (session.state.game.offered ? pass() : drawStock()));

/** During the first offer the server would read this as a pass, which a tap may not mean. */
export const drawStock = inSequence(() => {
  if (session.state.game.offered) refuse();
  else play("draw stock");
});

/** Whether a tap on the discard pile would put a card there, and not take one. */
export function takesSelection({ can_move, view }) {
  return can_move && view.phase === "play" && selection.cards.length > 0;
}

export const usePile = inSequence(() => {
  if (takesSelection(session.state.game)) return discardSelection();
  select([]); // or the second tap of a double-tap would discard
  takeDiscard();
});

/** One that is not allowed is sent too, so that the server says how far off it is. */
export const knock = inSequence(() => {
  const { can_move, holding, view } = session.state.game;
  if (!holding) return;
  if (!can_move || view.phase !== "play") return refuse();
  const chosen = knockDiscard();
  play(chosen?.knock ?? `${holding.call} ${chosen?.card ?? selection.cards[0]}`);
});

export const discardSelection = inSequence(() => {
  if (selection.cards.length === 1) discard(selection.cards[0]);
  else refuse("Select one card to discard.");
});

export const layDownSelection = inSequence(() => {
  if (session.state.knocking) return refuse("Press K to knock, or Backspace to discard.");
  const { cards, hint } = selection;
  const layoffs = selectedLayoffs().map(({ move }) => move);
  if (cards.length >= 3) play(`meld ${cards.join(" ")}`);
  else if (cards.length !== 1) refuse("Select three or more cards to meld, or one to lay off.");
  else if (layoffs.length === 0) refuseLayoff(`${cards[0]} fits no meld on the table.`);
  else if (layoffs.length === 1) play(layoffs[0]);
  else if (layoffs.includes(hint?.move)) play(hint.move);
  else document.querySelector(".target").focus(); // the player chooses the place
});

/** For a card brought to a meld that offers it no place. */
export function refuseMeld() {
  const { cards } = selection;
  if (session.state.knocking) refuse("Knock to put the rest of your melds down.");
  else if (cards.length === 1) refuseLayoff(`${cards[0]} does not fit that meld.`);
  else refuse("Select one card to lay off.");
}

function refuseLayoff(misfit) {
  refuse(sentence(session.state.game.layoffs_barred ?? misfit));
}

/** `reason` is for a player who has drawn. At any other time, the time itself is the reason. */
function refuse(reason) {
  const { can_move, offered, view } = session.state.game;
  if (view.phase === "over") toast("The round is over.");
  else if (!can_move) toast("It is not your turn.");
  else if (offered) toast("First take the upcard, or pass.");
  else if (view.phase === "draw") toast("Draw a card first.");
  else toast(withChips(reason));
  playTune("refused");
}
