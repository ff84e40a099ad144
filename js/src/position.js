/** A plain position, handed to the engine. This reads its names, and the engine judges the rest. */

import { DATA } from "./data.js";
import { checked, detail, Slot, Struct, wasm } from "./engine.js";
import { list, oneOf, RummyError, wholeNumber, withKeys } from "./input.js";
import { bitsOf, cardIds, CARDS, MOVES, readMove } from "./notation.js";
import { loadRules, putRules } from "./rules.js";
import { State } from "./state.js";

const NEEDED = ["rules", "phase", "hand", "hand_sizes", "melds", "discard_pile"];
const OPTIONAL = [
  "stock_size",
  "seat",
  "taken",
  "shown",
  "scores",
  "round",
  "turn",
  "stock",
  "history",
];
/** A whole view has these too. */
const FROM_A_VIEW = ["format", "to_move", "legal_moves", "winner", "last_round"];
const MOST_EVENTS = 10_000;
const LARGEST = 2 ** 31 - 1;

const slot = new Struct("position");
let eventSlot;

export function stateOf(position) {
  withKeys("the position", position, [...NEEDED, ...OPTIONAL, ...FROM_A_VIEW]);
  const missing = NEEDED.filter((key) => position[key] === undefined || position[key] === null);
  if (missing.length) throw new RummyError(`the position lacks ${missing.join(", ")}`);
  if ((position.format ?? DATA.view_format) !== DATA.view_format)
    throw new RummyError(`this package reads views of format ${DATA.view_format}: export it again`);

  const rules = loadRules(position.rules);
  const fields = fieldsOf(position);
  const events = eventsOf(position.history ?? [], fields);
  eventSlot ??= new Slot(3 * 8 * MOST_EVENTS);
  const state = new State(rules, fields.players, (at) => {
    const history = [eventSlot.put(new Uint8Array(events.buffer)), events.length];
    checked(wasm.rummy_lay_out(at, putRules(rules), slot.fill(fields), ...history, detail.at));
  });
  if (position.legal_moves) checkLegalMoves(position.legal_moves, state);
  return state;
}

function fieldsOf(position) {
  const players = list("hand_sizes", position.hand_sizes, DATA.max_players).length;
  if (players < 2) throw new RummyError("hand_sizes needs a size for each seat");
  const bySeat = (key, read) => {
    const values = list(key, position[key] ?? [], players);
    if (values.length % players)
      throw new RummyError(`${key} needs one for each of ${players} seats`);
    return values.map(read);
  };
  const number = (key, low, high, unknown) =>
    (position[key] ?? null) === null ? unknown : wholeNumber(key, position[key], low, high);

  const seat = number("seat", 0, players - 1, 0);
  if (position.phase === "over" || ("to_move" in position && position.to_move !== seat))
    throw new RummyError(`seat ${seat} has no move to make: it is waiting, or the game is over`);
  const pile = cardIds(position.discard_pile, "discard_pile");
  const stock = cardIds(position.stock ?? [], "stock");
  return {
    players,
    seat,
    has_drawn: oneOf("phase", position.phase, ["draw", "play"]) === "play",
    hand: bitsOf(position.hand, "hand"),
    taken: bitsOf(position.taken ? [position.taken] : [], "taken"),
    melds: list("melds", position.melds, CARDS.length).map(meldOf),
    shown: bySeat("shown", (cards) => bitsOf(cards, "shown")),
    scores: bySeat("scores", (score) => wholeNumber("a score", score, 0, Number.MAX_SAFE_INTEGER)),
    hand_sizes: bySeat("hand_sizes", (size) => wholeNumber("a hand's size", size, 0, CARDS.length)),
    round: number("round", 1, LARGEST, 0),
    turn: number("turn", 1, LARGEST, 0),
    stock_size: number("stock_size", 0, CARDS.length, -1),
    pile,
    pile_count: pile.length,
    stock,
    stock_count: stock.length,
  };
}

function meldOf(cards) {
  if (cards?.length === 0) throw new RummyError("a meld cannot be empty");
  return bitsOf(cards, "a meld");
}

/** Three numbers for each, as `rummy_lay_out` takes them. */
function eventsOf(history, { players, pile }) {
  const events = list("history", history, MOST_EVENTS).flatMap((given) => {
    const { seat, move, cards, passed } = withKeys("an event", given, [
      "seat",
      "move",
      "cards",
      "passed",
    ]);
    const shown = bitsOf(cards ?? [], "an event's cards");
    if (move === "reshuffle" || move === "turn over") return [0, DATA.restock_event, shown];

    const mover = wholeNumber("an event's seat", seat, 0, players - 1);
    const { action = 0, call } = readMove(move);
    if (call && call !== "pass") throw new RummyError(`${call} is several events: give its melds`);
    const { place, cards: played } = MOVES[action];
    if (place === "discard" && cards?.length !== 1)
      throw new RummyError("draw discard needs the card that was taken, in cards");
    if (place !== "stock") return [mover, action, played.length ? bitsOf(played, "") : shown];

    // While only passes have been made, the card passed over still lies on top.
    const over =
      passed ?? (call && history.every((each) => each?.move === move) ? CARDS[pile.at(-1)] : null);
    const passing = [mover, action, bitsOf(over ? [over] : [], "passed")];
    return shown ? [...passing, mover, DATA.seen_draw_event, shown] : passing;
  });
  return BigInt64Array.from(events, BigInt);
}

function checkLegalMoves(moves, state) {
  const stated = new Set(
    list("legal_moves", moves, MOVES.length).map((m) => readMove(m).action ?? 0),
  );
  const legal = state.legalActions();
  const wrong = legal.find((action) => !stated.delete(action)) ?? [...stated][0];
  if (wrong === undefined) return;
  throw new RummyError(
    `legal_moves and the rest of the position disagree about ${MOVES[wrong].name}`,
  );
}
