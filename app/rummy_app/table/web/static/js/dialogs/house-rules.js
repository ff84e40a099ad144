/** The house-rules panel. Its fields are the server's, so it knows no rule by name. */

import { rulesNamed } from "../api.js";
import { chosenRules, fieldsOf, houseRulesFor, setHouseRules } from "../chosen-rules.js";
import { button, html } from "../dom.js";
import { labelled, option, select, toggle } from "../fields.js";
import { closeDialog, openDialog } from "./dialog.js";

export function openHouseRules(preset) {
  const draw = () => {
    const usual = rulesNamed(preset).house_rules;
    const values = { ...usual, ...houseRulesFor(preset) };
    const row = (rule) => {
      const choose = (value) => {
        const change = { [rule.name]: value === usual[rule.name] ? undefined : value };
        setHouseRules(preset, (others) => ({ ...others, ...change }));
      };
      return html("li", {}, field(rule, values[rule.name], choose));
    };
    const { refused, summary } = chosenRules(preset);
    return {
      title: "House rules",
      body: html("ul.house-rules", {}, fieldsOf(preset).map(row)),
      actions: [
        html("p.refused", { role: "alert" }, refused && summary),
        button("Clear", () => setHouseRules(preset, () => ({}))),
        button("Done", closeDialog, "primary"),
      ],
    };
  };
  openDialog({ name: "house-rules", draw });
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
