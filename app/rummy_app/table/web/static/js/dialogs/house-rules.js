/** The house-rules panel. Its fields are the server's, so it knows no rule by name. */

import { describeRules, menu, rulesNamed } from "../api.js";
import { button, fill, html } from "../dom.js";
import { labelled, option, select, toggle } from "../fields.js";
import { prefer, preferences } from "../preferences.js";
import { sentence } from "../words.js";
import { closeDialog, openDialog } from "./dialog.js";

const ruleNamed = (name) => menu.house_rules.find((rule) => rule.name === name);
const fieldsOf = (preset) => rulesNamed(preset).panel.map(ruleNamed);
const keptAs = (preset) => (rulesNamed(preset).knocking ? "ginHouseRules" : "houseRules");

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

export const rulesChoice = (preset) => ({ rules: preset, house_rules: houseRulesFor(preset) });

export const checkRules = (preset) => describeRules(rulesChoice(preset)).catch(inPanelWords);

/** Throw a refusal again, with any rule in it named as the panel names it. */
export function inPanelWords({ message }) {
  throw new Error(sentence(message.replace(/(\w+)(?: = "(\w+)")?/g, asLabelled)));
}

function asLabelled(text, name, setting) {
  const rule = ruleNamed(name);
  if (!rule) return text;
  const choice = rule.options.find(({ value }) => value === setting);
  return choice ? `“${rule.label}” set to “${choice.label}”` : `“${rule.label}”`;
}

/** `onChange` resolves to why the rules are now refused, or to null. */
export function openHouseRules(preset, onChange) {
  const usual = rulesNamed(preset).house_rules;
  const values = { ...usual, ...houseRulesFor(preset) };
  const refusal = html("p.refused", { role: "alert" });
  const check = async () => fill(refusal, await onChange());
  const row = (rule) => {
    const choose = (value) => {
      const changed = value === usual[rule.name] ? undefined : value;
      prefer({ [keptAs(preset)]: { ...preferences[keptAs(preset)], [rule.name]: changed } });
      check();
    };
    return html("li", {}, field(rule, values[rule.name], choose));
  };
  const clear = () => {
    prefer({ [keptAs(preset)]: {} });
    openHouseRules(preset, onChange);
  };
  openDialog({
    name: "house-rules",
    title: "House rules",
    body: html("ul.house-rules", {}, fieldsOf(preset).map(row)),
    actions: [refusal, button("Clear", clear), button("Done", closeDialog, "primary")],
  });
  check();
}

function field({ label, meaning, options }, chosen, onChoose) {
  const text = [html("strong", {}, label), " ", html("small", {}, meaning)];
  if (typeof chosen === "boolean") return toggle(text, chosen, onChoose);
  const place = options.findIndex(({ value }) => value === chosen);
  const choices = options.map((choice, number) => option(number, choice.label, place));
  return labelled(
    text,
    select(choices, (number) => onChoose(options[number].value)),
  );
}
