/** A state as Python's JSON gives it: a seat's view, and a round's result. */

import { DATA } from "./data.js";
import { MOVES, namesIn } from "./notation.js";

export function viewOf(state, seat, history, lastRound) {
  const { toMove, phase, round, turn, winner, stockIsKnown } = state.status();
  const hands = state.hands();
  const stock = stockIsKnown ? state.stock() : [];
  return {
    format: DATA.view_format,
    rules: { ...state.rules },
    seat,
    to_move: toMove,
    phase,
    round,
    turn,
    hand: hands[seat],
    taken: namesIn(state.field("taken"))[0] ?? null,
    legal_moves: seat === toMove ? state.legalActions().map((action) => MOVES[action].name) : [],
    hand_sizes: hands.map((hand) => hand.length),
    scores: state.bySeat("scores"),
    melds: meldsOf(state, history),
    discard_pile: state.pile(),
    stock_size: state.field("stock_size"),
    history,
    winner,
    last_round: lastRound ?? null,
    ...(stock.length > 0 && { stock }),
  };
}

export function resultOf(ended, history) {
  const ending = DATA.endings[ended.field("ending")];
  const [multiplier, knock] = [ended.field("multiplier"), ended.knock()];
  return {
    round: ended.field("round"),
    ending,
    went_out: ending === "out" ? ended.field("to_move") : null,
    hands: ended.hands(),
    melds: meldsOf(ended, history),
    hand_values: ended.bySeat("hand_values"),
    meld_points: ended.bySeat("meld_scores"),
    layoff_points: ended.bySeat("layoff_scores"),
    out_bonus: ended.field("bonus"),
    points: ended.bySeat("round_scores"),
    scores: ended.bySeat("scores"),
    ...(multiplier !== 1 && { multiplier }),
    ...(knock && { knock }),
  };
}

/** The table's melds, in the order in which they were made. */
function meldsOf(state, history) {
  const inSets = namesIn(state.field("sets"));
  const ranks = new Set(inSets.map(([rank]) => rank));
  const melds = [...ranks].map((rank) => inSets.filter((card) => card.startsWith(rank)));
  // The engine marks each run's two ends, and the run is every bit from one to the other.
  for (let lows = state.field("run_lows"), highs = state.field("run_highs"); lows;) {
    const [low, high] = [lows & -lows, highs & -highs];
    melds.push(namesIn(2n * high - low));
    [lows, highs] = [lows ^ low, highs ^ high];
  }
  const made = history.filter(({ move }) => move.startsWith("meld"));
  const order = (meld) => made.findIndex(({ cards }) => meld.includes(cards[0]));
  return melds.sort((a, b) => order(a) - order(b));
}
