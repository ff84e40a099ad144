// From a view, as `View.to_dict()` writes it, to the model's two inputs. This is all that a port
// has to write. Offsets, card numbers and action numbers come from the model's description.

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
  const observation = new Int8Array(description.observation_size);
  const parts = Object.fromEntries(description.layout.map((part) => [part.name, part]));
  const untold = Object.keys(view.rules).find((rule) => !parts[rule]);
  if (untold) throw new Error(`${untold} needs a model exported with --environment rummy-v1`);
  const players = view.hand_sizes.length;
  // The observer is at place 0, the seat that plays next at place 1, and so on.
  const placeOf = (seat) => (seat - view.seat + players) % players;

  const set = (name, index, value) => {
    observation[parts[name].offset + index] = Math.min(value, parts[name].high);
  };
  const setCard = (name, card, value = 1, place = 0) =>
    set(name, place * description.cards.length + indexIn(description.cards, card), value);
  const setWide = (name, number, place = 0) => {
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

  // Each discard ends a turn, so counting them tells how many turns ago an event happened.
  let turnsAgo = view.history.filter(({ move }) => move.startsWith("discard")).length;
  for (const { seat, move, cards, passed } of view.history) {
    const place = placeOf(seat);
    if (move === "draw stock") {
      setCard("passed", passed, 1 + turnsAgo, place);
    }
    if (seat !== null) {
      // A card drawn in the open is known to be held until it is played.
      for (const card of cards) setCard("shown", card, Number(move.startsWith("draw")), place);
    }
    if (parts.has_melded && /^(meld|layoff)/.test(move)) {
      if (move.startsWith("meld")) set("has_melded", place, 1);
      if (turnsAgo > 0) set("laid_earlier", place, 1);
    }
    if (move.startsWith("discard")) {
      setCard("discarded", cards[0], 1 + turnsAgo, place);
      turnsAgo -= 1;
    }
  }
  const reshuffle = view.history.findLast(({ seat }) => seat === null);
  for (const card of reshuffle?.cards ?? []) setCard("reshuffled", card);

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

function indexIn(names, name) {
  const index = names.indexOf(name);
  if (index < 0) throw new Error(`unexpected ${JSON.stringify(name)} in the view`);
  return index;
}
