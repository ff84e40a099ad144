/** Rules by name, on their way to the engine. Their fields, limits and presets are data. */

import { DATA } from "./data.js";
import { checked, detail, Struct, wasm } from "./engine.js";
import { oneOf, quoted, RummyError, wholeNumber, withKeys } from "./input.js";
import { bitsOf, MOVES, namesIn } from "./notation.js";

const NAMES = Object.keys(DATA.rules);
const slot = new Struct("rules");
/** Where the engine writes an arranged hand, or the actions of a knock. */
export const melding = new Struct("melding");

for (const preset of Object.values(DATA.presets)) Object.freeze(preset);
export const PRESETS = Object.freeze(DATA.presets);

export function loadRules(rules = "basic") {
  const given = typeof rules === "string" ? { preset: rules } : rules;
  const { preset = "basic", ...changes } = withKeys("rules", given, ["preset", ...NAMES]);
  const all = { ...PRESETS[oneOf("rules", preset, Object.keys(PRESETS))] };
  for (const [name, value] of Object.entries(changes)) all[name] = checkedRule(name, value);
  const isSaid = (name) =>
    name in all && !(DATA.rules[name].house && all[name] === DATA.rules[name].default);
  const loaded = Object.fromEntries(NAMES.filter(isSaid).map((name) => [name, all[name]]));
  arrange([], loaded); // the engine refuses rules that mean nothing together
  return Object.freeze(loaded);
}

export const valueOf = (rules, name) => rules[name] ?? DATA.rules[name].default;

/** The size of the earliest version's observation that tells these rules. */
export const observationSize = (rules) =>
  DATA.observation_sizes[Number(Object.keys(rules).some((name) => DATA.rules[name].house))];

/** Give loaded rules to the engine, and return their address. */
export function putRules(rules) {
  const numberOf = (name, value) => DATA.rules[name].choices?.indexOf(value) ?? value;
  return slot.fill(Object.fromEntries(NAMES.map((n) => [n, numberOf(n, valueOf(rules, n))])));
}

export function bestMelds(hand, rules = "gin") {
  arrange(hand, loadRules(rules));
  return readMelding();
}

export const handValue = (cards, rules) => arrange(cards, loadRules(rules));

export const meldingActions = () => melding.list("actions", melding.get("count"));

export function readMelding() {
  const moves = meldingActions().map((action) => MOVES[action]);
  return {
    melds: moves.filter(({ verb }) => verb === "meld").map(({ cards }) => [...cards]),
    layoffs: moves.filter(({ verb }) => verb === "layoff").map(({ cards }) => cards[0]),
    unmelded: namesIn(melding.get("unmelded")),
    deadwood: melding.get("deadwood"),
  };
}

function arrange(hand, rules) {
  const cards = bitsOf(hand, "the hand");
  return checked(wasm.rummy_best_melds(putRules(rules), cards, melding.at, detail.at));
}

function checkedRule(name, value) {
  const { default: usual, choices, low, high } = DATA.rules[name];
  if (choices) return oneOf(name, value, choices);
  if (typeof usual !== "boolean")
    return value === usual ? usual : wholeNumber(name, value, low, high);
  if (typeof value === "boolean") return value;
  throw new RummyError(`${name} must be true or false, not ${quoted(value)}`);
}
