/** The house-rules panel. Its fields are the server's, so it knows no rule by name. */

import { menu, rulesNamed } from "../api.js";
import { button, html } from "../dom.js";
import { labelled, option, select, toggle } from "../fields.js";
import { prefer, preferences } from "../preferences.js";
import { closeDialog, openDialog } from "./dialog.js";

/** The player's house rules that this server offers, and that would change the preset. */
export function houseRulesFor(preset) {
  const usual = rulesNamed(preset).house_rules;
  const changes = menu.house_rules.flatMap(({ name, options }) => {
    const chosen = preferences.houseRules[name];
    const offered = options.some(({ value }) => value === chosen);
    return offered && chosen !== usual[name] ? [[name, chosen]] : [];
  });
  return Object.fromEntries(changes);
}

export function openHouseRules(preset, onChange) {
  const usual = rulesNamed(preset).house_rules;
  const values = { ...usual, ...houseRulesFor(preset) };
  const remember = (houseRules) => {
    prefer({ houseRules });
    onChange();
  };
  const row = (rule) => {
    const choose = (value) => {
      const changed = value === usual[rule.name] ? undefined : value;
      remember({ ...preferences.houseRules, [rule.name]: changed });
    };
    return html("li", {}, field(rule, values[rule.name], choose));
  };
  const clear = () => {
    remember({});
    openHouseRules(preset, onChange);
  };
  openDialog({
    name: "house-rules",
    title: "House rules",
    body: html("ul.house-rules", {}, menu.house_rules.map(row)),
    actions: [button("Clear", clear), button("Done", closeDialog, "primary")],
  });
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
