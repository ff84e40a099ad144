/** A preset with the player's house rules, and what the server says of the two together. */

import { describeRules, menu, onMenuChange, rulesNamed } from "./api.js";
import { changed } from "./changes.js";
import { prefer, preferences } from "./preferences.js";
import { sentence } from "./words.js";

const ASK_AGAIN_MS = 3000;

/** By choice: the `asking` of the server, and its `answer` once there is one. */
const descriptions = new Map();

onMenuChange(() => descriptions.clear());

const ruleNamed = (name) => menu.house_rules.find((rule) => rule.name === name);
const keptAs = (preset) => (rulesNamed(preset).knocking ? "ginHouseRules" : "houseRules");

export const fieldsOf = (preset) => rulesNamed(preset).panel.map(ruleNamed);
export const rulesChoice = (preset) => ({ rules: preset, house_rules: houseRulesFor(preset) });

/** The player's house rules that this server offers, and that would change the preset. */
export function houseRulesFor(preset) {
  const usual = rulesNamed(preset).house_rules;
  const changes = fieldsOf(preset).flatMap(({ name, options }) => {
    const chosen = preferences[keptAs(preset)][name];
    const offered = options.some(({ value }) => value === chosen);
    return offered && chosen !== usual[name] ? [[name, chosen]] : [];
  });
  return Object.fromEntries(changes);
}

/** `edit` makes the new house rules from those stored now. */
export function setHouseRules(preset, edit) {
  const name = keptAs(preset);
  prefer((stored) => ({ [name]: edit(stored[name]) }));
}

/**
 * The rules' `name`, `summary` and `rulebook`. Until the server has answered there is only a
 * `summary`, which is the reason if they are `refused`.
 */
export const chosenRules = (preset) => description(preset).answer ?? { summary: "…" };

/** The name under which such a game is counted. */
export async function chosenName(preset) {
  const described = description(preset);
  await described.asking;
  return described.answer.name ?? "custom";
}

function description(preset) {
  const choice = rulesChoice(preset);
  if (Object.keys(choice.house_rules).length === 0) return { answer: rulesNamed(preset) };
  const key = JSON.stringify(choice);
  if (!descriptions.has(key)) {
    const described = {};
    descriptions.set(key, described);
    described.asking = ask(choice, described);
  }
  return descriptions.get(key);
}

async function ask(choice, described) {
  described.answer = await describeRules(choice).catch(({ message, passing }) => {
    if (passing) setTimeout(ask, ASK_AGAIN_MS, choice, described);
    return { summary: panelWords(message), refused: true };
  });
  changed();
}

/** Throw a refusal again, with any rule in it named as the panel names it. */
export function inPanelWords({ message }) {
  throw new Error(panelWords(message));
}

const panelWords = (message) => sentence(message.replace(/(\w+)(?: = "(\w+)")?/g, asLabelled));

function asLabelled(text, name, setting) {
  const rule = ruleNamed(name);
  if (!rule) return text;
  const choice = rule.options.find(({ value }) => value === setting);
  return choice ? `“${rule.label}” set to “${choice.label}”` : `“${rule.label}”`;
}
