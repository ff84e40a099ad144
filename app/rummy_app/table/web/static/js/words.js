/** Putting the game into words. */

import { cardChip } from "./cards/notation.js";
import { html } from "./dom.js";

const CARD = /\b([A2-9TJQK][CDHS])\b/;
const DEEDS = { draw: "took", meld: "melded", layoff: "laid off", discard: "discarded" };
const KNOCKS = { knock: "knocked", gin: "went gin" };
const PLACES = { set: "on the set", high: "above the run", low: "below the run" };

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => capitalised(text).replace(/[^.?!]$/, "$&.");

/** "You", unless several people share the device. */
export function nameOf({ game, seats }, seat) {
  const alone = seats.filter(({ yours }) => yours).length === 1;
  return alone && seats[seat].yours ? "You" : game.players[seat].name;
}

/** The round's events as people tell them: all that a knock puts down is one. */
export function movesOf({ view: { history }, knock }) {
  return knock ? [...history.slice(0, knock.after), knock] : history;
}

/** Who really played an event: it may have been a stand-in, or someone who has since left. */
export function actorOf(state, event) {
  if (event.seat === null) return null;
  const author = state.game.played_by[movesOf(state.game).indexOf(event)];
  const name = nameOf(state, event.seat);
  if (!author) return name;
  return author.stand_in ? `A bot (for ${name === "You" ? "you" : author.name})` : author.name;
}

/** Text in which each card in notation is drawn as a chip. Not for names. */
export function withChips(text) {
  return text.split(CARD).map((part, place) => (place % 2 ? cardChip(part) : part));
}

/** What an event's seat did, to follow its name. */
export function deed({ move, cards }) {
  if (move === "reshuffle") return "The pile was shuffled into a new stock";
  if (move === "turn over") return "The pile was turned over into a new stock";
  if (move === "draw stock") return withChips(["drew", ...cards, "from the stock"].join(" "));
  if (move === "pass") return "passed";
  const [verb, discard] = move.split(" ");
  if (verb in KNOCKS) return [KNOCKS[verb], discard && withChips(`, discarding ${discard}`)];
  return [`${DEEDS[verb]} `, html("span.together", {}, withChips(cards.join(" ")))];
}

/** How a seat ended a round, to follow its name. `knock` is the kind, if there was one. */
export function wayOut(knock, multiplier) {
  if (knock === "undercut") return "knocked and got undercut";
  return KNOCKS[knock] ?? `went ${multiplier > 1 ? "rummy" : "out"}`;
}

/** The server writes a sum in ASCII, as the terminal needs it. */
export const typeset = (sum) => sum.replace(" - ", " − ");

export function told(state, event) {
  return [event.seat !== null && `${actorOf(state, event)} `, deed(event), ". "];
}

/** A move in notation, as an instruction. `top` is the top discard, if it is still known. */
export function instruction(move, top = "the card") {
  if (move === "draw stock") return "draw from the stock";
  if (move === "draw discard") return withChips(`take ${top} from the pile`);
  const [verb, card, place] = move.split(" ");
  if (verb in KNOCKS) return withChips(`${verb === "gin" ? "go gin" : verb}, discarding ${card}`);
  return withChips(verb === "layoff" ? `lay off ${card} ${PLACES[place]}` : move);
}

/** The server's reason for a refusal, less the notation that the player never typed. */
export function refusal(reason) {
  const plain = reason
    .replace(/^'meld.*' is not a move:/, "those cards do not go together:")
    .replace(/^cannot draw \w+:/, "cannot draw:")
    .replace(/^cannot knock (\w+):/, "cannot knock by discarding $1:")
    .replace(/^cannot gin (\w+):/, "cannot go gin by discarding $1:");
  return withChips(sentence(plain));
}
