/** The exported bot and the rule bots. */

import { DATA } from "./data.js";
import { checked, Slot, wasm } from "./engine.js";
import { oneOf, quoted, RummyError, seedOf, withKeys } from "./input.js";
import { fetchNetwork, networkFor, networkIndexes, room, routes } from "./networks.js";
import { MOVES } from "./notation.js";
import { stateOf } from "./position.js";
import { loadRules, valueOf } from "./rules.js";
import { checkedPlayers, State } from "./state.js";

const LIKELIEST = -1n; // in place of a seed
const LARGEST_ENTRY = 127;

const observation = new Slot(Math.max(...DATA.observation_sizes));
const mask = new Slot(MOVES.length);
const probabilities = new Slot(4 * MOVES.length);
const value = new Slot(4);

export const BOTS = Object.freeze([DATA.bot.name, ...DATA.rule_bots]);

export async function loadBot(name, options = {}) {
  withKeys("options", options, ["seed", "deterministic", "rules", "players"]);
  const { seed, deterministic = false, ...setting } = options;
  if (typeof deterministic !== "boolean")
    throw new RummyError(`deterministic must be true or false, not ${quoted(deterministic)}`);
  const stream = seedOf(seed);
  const bot = new Bot(oneOf("bot", name, BOTS), deterministic ? LIKELIEST : stream);
  if (setting.rules !== undefined || setting.players !== undefined) await bot.prepare(setting);
  else if (bot.name === DATA.bot.name) await Promise.all(networkIndexes.map(fetchNetwork));
  return bot;
}

class Bot {
  #style;
  #seed;
  #moves = 0n;

  constructor(name, seed) {
    this.name = name;
    this.#style = DATA.rule_bots.indexOf(name);
    this.#seed = seed;
  }

  async prepare(setting) {
    const { rules, players = 2 } = withKeys("the setting", setting, ["rules", "players"]);
    const seen = State.dealt(loadRules(rules), checkedPlayers(players), 0n).observe(0);
    if (this.#style < 0) await fetchNetwork(routeOf(putSeen(seen)));
  }

  act(seen) {
    const action = this.#choice(putSeen(seen));
    this.#moves += 1n;
    return action;
  }

  choose(position) {
    const state = stateOf(position);
    const { toMove, isOffered } = state.status();
    const knocks = Object.entries(state.knocks());
    const first = this.act(state.observe(toMove));
    if (isOffered && MOVES[first].place === "stock") return "pass";
    const isKnock = position.melds.length > 0 || MOVES[first].verb === "meld";
    if (valueOf(state.rules, "going_out") !== "knock" || !isKnock) return MOVES[first].name;

    let last = first;
    while (!state.play(last).ended) last = this.act(state.observe(toMove));
    // A hand that melds every card scores the same as a gin with a discard.
    const { verb, cards } = MOVES[last];
    const isSame = ([move, deadwood]) => (verb === "discard" ? move.endsWith(cards[0]) : !deadwood);
    return knocks.find(isSame)?.[0] ?? MOVES[first].name;
  }

  predict(seen) {
    const position = putSeen(seen);
    if (this.#style >= 0) {
      const certain = new Float32Array(MOVES.length);
      certain[this.#choice(position)] = 1;
      return { probabilities: certain, value: null };
    }
    const weights = networkFor(routeOf(position));
    checked(wasm.rummy_bot_predict(...weights, ...position, probabilities.at, value.at, ...room));
    return { probabilities: probabilities.take(Float32Array), value: value.take(Float32Array)[0] };
  }

  #choice(position) {
    const chance = [this.#seed, this.#moves];
    if (this.#style >= 0)
      return checked(wasm.rummy_rule_bot_act(this.#style, ...position, ...chance));
    return checked(
      wasm.rummy_bot_act(...networkFor(routeOf(position)), ...position, ...chance, ...room),
    );
  }
}

const routeOf = ([at, size]) => checked(wasm.rummy_bot_network(...routes, at, size));

/** Give the engine an observation or a position. Returns the arguments that stand for it. */
function putSeen(seen) {
  if (seen?.observation === undefined) {
    const state = stateOf(seen);
    seen = state.observe(state.status().toMove);
  }
  const row = checkedRow("observation", seen.observation, DATA.observation_sizes);
  const allowed = checkedRow("action_mask", seen.action_mask, [MOVES.length]);
  return [observation.put(row), row.length, mask.put(allowed)];
}

function checkedRow(name, row, sizes) {
  if (!(Array.isArray(row) || ArrayBuffer.isView(row)) || !sizes.includes(row.length))
    throw new RummyError(`${name} must be ${sizes.join(" or ")} numbers, as observe() gives them`);
  const isEntry = (entry) => Number.isInteger(entry) && entry >= 0 && entry <= LARGEST_ENTRY;
  if (row instanceof Int8Array || Array.from(row).every(isEntry)) return row;
  throw new RummyError(`${name} must hold whole numbers from 0 to 127, and must not be scaled`);
}
