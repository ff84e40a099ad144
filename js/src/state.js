/**
 * A game's bytes, and the engine's calls on them. The bytes live in an ordinary array and are
 * copied to the engine for each call, so a game that is dropped is collected like anything else.
 */

import { DATA } from "./data.js";
import { checked, detail, Slot, Struct, wasm } from "./engine.js";
import { wholeNumber } from "./input.js";
import { CARDS, MOVES, namesIn } from "./notation.js";
import { melding, meldingActions, observationSize, putRules, readMelding } from "./rules.js";

const game = new Struct("game");
const ended = new Struct("game");
const status = new Struct("status");
const outcome = new Struct("outcome");
const observation = new Slot(Math.max(...DATA.observation_sizes));
const mask = new Slot(MOVES.length);

const seatOrNull = (seat) => (seat < 0 ? null : seat);
export const checkedPlayers = (players) => wholeNumber("players", players, 2, DATA.max_players);

export class State {
  #bytes;

  /** `write` is given the address at which the engine is to make the game. */
  constructor(rules, players, write) {
    this.rules = rules;
    this.players = players;
    write(game.at);
    this.#bytes = game.take();
  }

  static dealt(rules, players, seed) {
    const deal = (at) => checked(wasm.rummy_start(at, putRules(rules), players, seed, detail.at));
    return new State(rules, players, deal);
  }

  copy() {
    return new State(this.rules, this.players, () => this.#put());
  }

  /** Returns the name of what it brought about, and the round as it ended, if it did. */
  play(action) {
    const result = wasm.rummy_step(this.#put(), action, ended.at, detail.at);
    const brought = DATA.outcomes[result] ?? checked(result, `cannot ${MOVES[action].name}: `);
    this.#bytes = game.take();
    if (brought !== "round_ended") return { brought };
    return { brought, ended: new State(this.rules, this.players, () => game.put(ended.take())) };
  }

  forfeit() {
    checked(wasm.rummy_forfeit(this.#put()), "cannot forfeit: ");
    this.#bytes = game.take();
  }

  observe(seat) {
    const size = observationSize(this.rules);
    checked(wasm.rummy_observe(this.#put(), seat, observation.at, size, mask.at));
    return { observation: observation.take(Int8Array, size), action_mask: mask.take(Int8Array) };
  }

  status() {
    checked(wasm.rummy_get_status(this.#put(), status.at));
    return {
      toMove: seatOrNull(status.get("to_move")),
      phase: DATA.phases[status.get("phase")],
      round: status.get("round"),
      turn: status.get("turn"),
      winner: seatOrNull(status.get("winner")),
      truncated: status.get("truncated") !== 0,
      isOffered: status.get("is_offered") !== 0,
      stockIsKnown: status.get("stock_is_known") !== 0,
    };
  }

  legalActions() {
    const { toMove } = this.status();
    const allowed = toMove === null ? [] : this.observe(toMove).action_mask;
    return [...allowed.keys()].filter((action) => allowed[action]);
  }

  /** The actions of a move from `readMove`. A pass or a knock that is not allowed throws. */
  actionsOf({ action, call, card }) {
    if (call === undefined) return [action];
    if (call === "pass") return [checked(wasm.rummy_check_pass(this.#put()), "cannot pass: ")];
    checked(this.#planKnock(card, call === "gin"), `cannot ${call} ${card}: `);
    return meldingActions();
  }

  knocks() {
    const found = this.hand(this.field("to_move")).flatMap((card) => {
      if (this.#planKnock(card, false) < 0) return [];
      const deadwood = melding.get("deadwood");
      return [[`${deadwood ? "knock" : "gin"} ${card}`, deadwood]];
    });
    return Object.fromEntries(found.sort((a, b) => a[1] - b[1]));
  }

  /** For a round that has ended: its knock, if it had one. */
  knock() {
    if (wasm.rummy_get_knock(this.#put(), outcome.at, melding.at) < 0) return undefined;
    const { melds, layoffs, unmelded } = readMelding();
    const [kind, scorer, bonus] = ["kind", "scorer", "bonus"].map((name) => outcome.get(name));
    return { kind: DATA.knock_kinds[kind], scorer, bonus, melds, layoffs, unmelded };
  }

  field(name, index) {
    this.#put();
    return game.get(name, index);
  }

  bySeat(name) {
    return this.#list(name, this.players).map(Number);
  }

  hand(seat) {
    return namesIn(this.field("hands", seat));
  }

  hands() {
    return this.#list("hands", this.players).map(namesIn);
  }

  /** From bottom to top. */
  pile() {
    return this.#list("pile", this.field("pile_size")).map((card) => CARDS[card]);
  }

  /** From its top. */
  stock() {
    return this.#list("stock", this.field("stock_size"))
      .map((card) => CARDS[card])
      .reverse();
  }

  #list(name, count) {
    this.#put();
    return game.list(name, count);
  }

  #planKnock(card, asGin) {
    return wasm.rummy_plan_knock(this.#put(), CARDS.indexOf(card), asGin, melding.at, detail.at);
  }

  #put() {
    return game.put(this.#bytes);
  }
}
