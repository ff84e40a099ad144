/** One game, with what the engine does not keep: its actions, events and results. */

import { seedOf, wholeNumber, withKeys } from "./input.js";
import { CARDS, MOVES, namesIn, readMove } from "./notation.js";
import { recordOf } from "./record.js";
import { loadRules } from "./rules.js";
import { checkedPlayers, State } from "./state.js";
import { resultOf, viewOf } from "./views.js";

const event = (seat, move, cards, passed = null) => ({ seat, move, cards, passed });

export class Game {
  #seed;
  #state;
  #status;
  #actions = [];
  #history = [];
  #rounds = [];

  constructor(options = {}) {
    const { rules, players = 2, seed } = withKeys("options", options, ["rules", "players", "seed"]);
    this.#seed = seedOf(seed);
    this.#state = State.dealt(loadRules(rules), checkedPlayers(players), this.#seed);
    this.#status = this.#state.status();
  }

  get rules() {
    return this.#state.rules;
  }
  get players() {
    return this.#state.players;
  }
  get seed() {
    return this.#seed > Number.MAX_SAFE_INTEGER ? this.#seed : Number(this.#seed);
  }
  get toMove() {
    return this.#status.toMove;
  }
  get isOver() {
    return this.toMove === null;
  }
  get phase() {
    return this.#status.phase;
  }
  get scores() {
    return this.#state.bySeat("scores");
  }
  get winner() {
    return this.#status.winner;
  }
  get truncated() {
    return this.#status.truncated;
  }
  get isOffered() {
    return this.#status.isOffered;
  }
  get actions() {
    return [...this.#actions];
  }
  get history() {
    return this.#history.map((each) => ({ ...each, cards: [...each.cards] }));
  }
  get rounds() {
    return structuredClone(this.#rounds);
  }

  legalActions() {
    return this.#state.legalActions();
  }

  legalMoves() {
    return this.legalActions().map((action) => MOVES[action].name);
  }

  knocks() {
    return this.#state.knocks();
  }

  actionsFor(move) {
    return this.#state.actionsOf(readMove(move));
  }

  step(move) {
    for (const action of this.actionsFor(move)) this.#play(action);
  }

  forfeit() {
    this.#state.forfeit();
    this.#status = this.#state.status();
    this.#rounds.push(resultOf(this.#state, this.#history));
  }

  observe(seat) {
    return this.#state.observe(this.#seat(seat));
  }

  view(seat) {
    const lastRound = structuredClone(this.#rounds.at(-1));
    return viewOf(this.#state, this.#seat(seat), this.history, lastRound);
  }

  copy() {
    const twin = new Game({ seed: this.#seed });
    twin.#state = this.#state.copy();
    twin.#status = this.#status;
    twin.#actions = [...this.#actions];
    twin.#history = [...this.#history];
    twin.#rounds = [...this.#rounds];
    return twin;
  }

  record(names, playedBy) {
    return recordOf(this, names, playedBy);
  }

  #seat(seat) {
    return wholeNumber("seat", seat, 0, this.players - 1);
  }

  #play(action) {
    const state = this.#state;
    const { name, verb, cards, place } = MOVES[action];
    const top = verb === "draw" && CARDS[state.field("pile", state.field("pile_size") - 1)];
    const { brought, ended } = state.play(action);

    const seat = this.toMove;
    const seen =
      brought === "drew_known_card" ? [CARDS[state.field("stock", state.field("stock_size"))]] : [];
    if (place === "stock")
      this.#history.push(event(seat, brought === "declined" ? "pass" : name, seen, top));
    else this.#history.push(event(seat, name, top ? [top] : cards));
    this.#actions.push(action);
    this.#status = state.status();

    if (brought === "restocked") this.#history.push(this.#restock());
    if (!ended) return;
    this.#rounds.push(resultOf(ended, this.#history));
    if (!this.isOver) this.#history = [];
  }

  #restock() {
    if (this.#status.stockIsKnown) return event(null, "turn over", this.#state.stock());
    return event(null, "reshuffle", namesIn(this.#state.field("reshuffled")));
  }
}
