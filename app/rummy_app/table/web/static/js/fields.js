/** Labelled form controls. */

import { html } from "./dom.js";

const COUNTDOWNS = [0, 10, 20, 30, 45, 60, 90, 120, 300];

export const labelled = (text, control) => html("label.field", {}, html("span", {}, text), control);

export function option(value, text, chosen) {
  return html("option", { value, selected: value === chosen }, text);
}

export function select(options, onChoose, attributes = {}) {
  const onchange = (event) => onChoose(event.target.value);
  return html("select", { onchange, ...attributes }, options);
}

export function toggle(text, checked, onToggle) {
  const onchange = (event) => onToggle(event.target.checked);
  return labelled(text, html("input", { type: "checkbox", role: "switch", checked, onchange }));
}

export function textInput(value, onType, attributes) {
  const oninput = (event) => onType(event.target.value);
  const input = html("input", { type: "text", autocomplete: "off", oninput, ...attributes });
  return Object.assign(input, { value });
}

/** Radio buttons drawn as a row of tiles. `choices` holds pairs of a value and its label. */
export function tiles(name, choices, chosen, onChoose) {
  const tile = ([value, label]) => {
    const onchange = () => onChoose(value);
    const input = html("input", { type: "radio", name, checked: value === chosen, onchange });
    return html("label", {}, input, label);
  };
  return html("div.tiles", { role: "radiogroup", "aria-label": name }, choices.map(tile));
}

export function countdownField(chosen, onChoose) {
  const options = [...new Set([...COUNTDOWNS, chosen])]
    .sort((a, b) => a - b)
    .map((seconds) => option(seconds, seconds ? `${seconds} s` : "Off", chosen));
  return labelled(
    "Countdown",
    select(options, (seconds) => onChoose(Number(seconds))),
  );
}
