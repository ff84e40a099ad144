// Refusing a view that no game gives. A model answers any input, so a fault that got past here
// would come back as a plausible move. `View.from_dict`, in Python, also replays the history.

const LISTS = ["hand", "hand_sizes", "scores", "melds", "discard_pile", "history"];
const SHORTEST_MELD = 3;

export function validateView(view, description) {
  for (const key of LISTS) need(Array.isArray(view[key]), `${key} must be a list`);
  need(view.rules instanceof Object, "rules must give each field, and not a preset's name");
  need(view.rules.going_out !== "knock", "an ONNX model cannot play Gin");
  validateSeats(view, description.layout.find((part) => part.name === "hand_sizes"));
  validateCards(view, description.cards);
  for (const meld of view.melds) {
    const fault = `${meld.join(" ")} is not a meld, low to high`;
    need(isMeld(meld, description.cards, view.rules), fault);
  }
}

function validateSeats(view, { shape: [most], high: largestHand }) {
  const players = view.hand_sizes.length;
  need(players >= 2 && players <= most, `a table has 2 to ${most} seats, not ${players}`);
  need(view.scores.length === players, `scores must have one entry for each of ${players} seats`);
  need([0, players].includes(view.shown?.length ?? 0), "shown must have one list for each seat");
  const movers = view.history.map(({ seat }) => seat).filter((seat) => seat !== null);
  for (const seat of [view.seat, view.to_move, ...movers]) {
    need(Number.isInteger(seat) && seat >= 0 && seat < players, `there is no seat ${seat}`);
  }
  for (const size of view.hand_sizes) {
    need(size >= 1 && size <= largestHand, `a hand holds 1 to ${largestHand} cards, not ${size}`);
  }
  const [held, size] = [view.hand.length, view.hand_sizes[view.seat]];
  need(held === size, `hand has ${held} cards, but hand_sizes gives ${size}`);
}

function validateCards(view, deck) {
  const held = (view.shown ?? []).map((cards, seat) => [`seat ${seat}'s hand`, cards]);
  const places = [
    ["the hand", view.hand],
    ["the melds", view.melds.flat()],
    ["the discard pile", view.discard_pile],
    ["the stock", view.stock ?? []],
    ...held.filter((_, seat) => seat !== view.seat),
  ];
  const found = new Map();
  for (const [place, cards] of places) {
    for (const card of cards) {
      need(deck.includes(card), `${JSON.stringify(card)} in ${place} is not a card`);
      need(!found.has(card), `${card} is in two places: ${found.get(card)} and ${place}`);
      found.set(card, place);
    }
  }
  const counts = [...view.hand_sizes, view.melds.flat().length, view.discard_pile.length];
  const total = counts.reduce((sum, count) => sum + count, view.stock_size);
  // It may be less, where cards that are buried in the pile are unknown.
  need(!(total > deck.length), `hands, melds, pile and stock hold ${total} cards`);
}

function isMeld(meld, deck, rules) {
  const ranks = deck.filter(([, suit]) => suit === deck[0][1]).map(([rank]) => rank);
  const longestRun = [...ranks, rules.ace_high ? ranks[0] : ""].join("");
  const isSet = meld.every(([rank]) => rank === meld[0][0]);
  const isRun =
    meld.every(([, suit]) => suit === meld[0][1]) &&
    longestRun.includes(meld.map(([rank]) => rank).join(""));
  return meld.length >= SHORTEST_MELD && (isSet || isRun);
}

export function need(holds, message) {
  if (!holds) throw new Error(message);
}
