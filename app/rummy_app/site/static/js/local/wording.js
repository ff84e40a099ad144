/** A table's rules, and Python's sentences about them, looked up in the tables that it exported. */

import { loadRules, PRESETS } from "../rummy/index.js";
import { MENU, WORDING } from "./exported.js";

export class TableRules {
  #tables;
  #facts;

  /** `choice` is a preset's name as `rules`, and its `house_rules`. It is checked. */
  constructor({ rules: name = MENU.usual.rules, house_rules = {} }) {
    const preset = MENU.rules.find((rules) => rules.name === name);
    this.choice = { rules: name, house_rules };
    this.fields = loadRules({ preset: name, ...house_rules });
    this.knocking = preset.knocking;
    this.usualCountdown = preset.countdown;
    this.#tables = WORDING[name];
    this.#facts = { ...preset.house_rules, ...house_rules };
  }

  get name() {
    const isThis = (name) => JSON.stringify(loadRules(name)) === JSON.stringify(this.fields);
    return Object.keys(PRESETS).find(isThis) ?? "custom";
  }

  inWords() {
    const rulebook = {};
    for (const [topic, line] of this.#say("rulebook")) (rulebook[topic] ??= []).push(line);
    return { summary: this.#say("summary").join(", "), rulebook, knocking: this.knocking };
  }

  /** What a table of one sentence says about a seat's view, or null. */
  about(view, table) {
    const isOwnMeld = ({ seat, move }) => seat === view.seat && move.startsWith("meld");
    const position = {
      stock_size: view.stock_size,
      ending: view.last_round?.ending,
      has_one_card: view.hand.length === 1,
      has_melded: view.history.some(isOwnMeld),
    };
    return this.#say(table, position)[0] ?? null;
  }

  #say(table, position = {}) {
    const facts = { ...this.#facts, ...position };
    const rows = this.#tables[table].filter(([, when]) => holds(when, facts));
    return rows.map(([said]) => filledIn(said, facts));
  }
}

function holds(condition, facts) {
  if (typeof condition === "boolean") return condition;
  const [fact, branches] = condition;
  return branches.some(([values, then]) => values.includes(facts[fact]) && holds(then, facts));
}

function filledIn(said, facts) {
  if (Array.isArray(said)) return said.map((part) => filledIn(part, facts));
  return typeof said === "string" ? said.replace(/{(\w+)}/g, (_, fact) => facts[fact]) : said;
}
