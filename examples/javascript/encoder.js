// From a view, as `View.to_dict()` writes it, to the model's two inputs. This is all that a port
// has to write. Offsets, card numbers and action numbers come from the model's description.

import { need, validateView } from "./validate.js";

const WIDE_RULES = [
  "meld_points",
  "layoff_points",
  "out_bonus",
  "target_score",
  "max_turns",
  "max_rounds",
];

export function encodeMask(view, description) {
  const mask = new Int8Array(description.actions.length);
  for (const move of view.legal_moves) mask[indexIn(description.actions, move)] = 1;
  return mask;
}

export function encodeObservation(view, description) {
  validateView(view, description);
  const observation = new Int8Array(description.observation_size);
  const parts = Object.fromEntries(description.layout.map((part) => [part.name, part]));
  const untold = Object.keys(view.rules).find((rule) => !parts[rule]);
  need(!untold, `${untold} needs a model exported with --environment rummy-v1`);
  const players = view.hand_sizes.length;
  // The observer is at place 0, the seat that plays next at place 1, and so on.
  const placeOf = (seat) => (seat - view.seat + players) % players;

  const set = (name, index, value) => {
    const { offset, high } = parts[name];
    need(Number.isInteger(value) && value >= 0 && value <= high, `${name} cannot be ${value}`);
    observation[offset + index] = value;
  };
  const setCard = (name, card, value = 1, place = 0) =>
    set(name, place * description.cards.length + indexIn(description.cards, card), value);
  const setWide = (name, number, place = 0) => {
    need(Number.isInteger(number) && number >= 0, `${name} cannot be ${number}`);
    const capped = Math.min(number, description.wide.max);
    set(name, 2 * place, Math.floor(capped / description.wide.base));
    set(name, 2 * place + 1, capped % description.wide.base);
  };

  for (const card of view.hand) setCard("hand", card);
  if (view.taken) setCard("taken", view.taken);
  view.discard_pile.toReversed().forEach((card, above) => setCard("pile", card, above + 1));
  for (const meld of view.melds) {
    const isSet = meld[0][0] === meld[1][0];
    for (const card of meld) setCard(isSet ? "sets" : "runs", card);
    if (!isSet) {
      setCard("run_lows", meld[0]);
      setCard("run_highs", meld.at(-1));
    }
  }

  // What came before the history, if that does not go back to the deal.
  const melded = view.melds.flat();
  view.shown?.forEach((cards, seat) => {
    for (const card of cards) setCard("shown", card, 1, placeOf(seat));
  });
  if (view.taken && !melded.includes(view.taken)) {
    setCard("shown", view.taken, 1, placeOf(view.to_move));
  }
  if (parts.has_melded) {
    laidBeforeHistory(view).forEach((count, seat) => {
      set("has_melded", placeOf(seat), Number(count >= 3));
      set("laid_earlier", placeOf(seat), Number(count > 0 && view.turn > 1));
    });
  }

  // Each discard ends a turn, so counting them tells how many turns ago an event happened.
  let turnsAgo = view.history.filter(({ move }) => move.startsWith("discard")).length;
  for (const { seat, move, cards, passed } of view.history) {
    const place = placeOf(seat);
    const age = Math.min(1 + turnsAgo, parts.discarded.high);
    if (passed) setCard("passed", passed, age, place);
    if (seat !== null) {
      // A card drawn in the open is known to be held until it is played.
      for (const card of cards) setCard("shown", card, Number(move.startsWith("draw")), place);
    }
    if (parts.has_melded && /^(meld|layoff)/.test(move)) {
      if (move.startsWith("meld")) set("has_melded", place, 1);
      if (turnsAgo > 0) set("laid_earlier", place, 1);
    }
    if (move.startsWith("discard")) {
      setCard("discarded", cards[0], age, place);
      turnsAgo -= 1;
    }
  }
  // A stock that was turned over before the history is known by its cards, left or since drawn.
  const reshuffle = view.history.findLast(({ seat }) => seat === null);
  const drawn = view.history.flatMap(({ move, cards }) => (move === "draw stock" ? cards : []));
  const newStock = reshuffle?.cards ?? [...(view.stock ?? []), ...drawn];
  for (const card of newStock) setCard("reshuffled", card);

  set("to_move", placeOf(view.to_move), 1);
  set("phase", indexIn(["draw", "play"], view.phase), 1);
  view.hand_sizes.forEach((size, seat) => set("hand_sizes", placeOf(seat), size));
  view.scores.forEach((score, seat) => setWide("scores", score, placeOf(seat)));
  set("stock_size", 0, view.stock_size);
  set("num_players", 0, players);
  set("ace_high", 0, Number(view.rules.ace_high));
  set("rediscard", 0, Number(view.rules.rediscard));
  setWide("turn", view.turn);
  setWide("round", view.round);
  for (const rule of WIDE_RULES) setWide(rule, view.rules[rule]);

  // Only a model for rummy-v1 has these. A view leaves out a house rule that is at its default.
  view.stock?.forEach((card, above) => setCard("stock", card, above + 1));
  for (const { name, default: usual, choices } of description.house_rules ?? []) {
    const value = view.rules[name] ?? usual;
    set(name, 0, choices.length ? indexIn(choices, value) : Number(value));
  }
  return observation;
}

/** By seat, how many of the cards that it has laid down the history does not show. */
function laidBeforeHistory({ hand_sizes: sizes, melds, history, phase, to_move: mover }) {
  const inPlay = sizes.reduce((sum, size) => sum + size, melds.flat().length);
  const dealt = Math.floor(inPlay / sizes.length);
  const laid = sizes.map((size, seat) => dealt + Number(phase === "play" && seat === mover) - size);
  for (const { seat, move, cards } of history) {
    if (/^(meld|layoff)/.test(move)) laid[seat] -= cards.length;
  }
  return laid;
}

function indexIn(names, name) {
  const index = names.indexOf(name);
  need(index >= 0, `unexpected ${JSON.stringify(name)} in the view`);
  return index;
}
