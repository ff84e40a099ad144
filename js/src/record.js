/** A game as the text of a record, which Python reads. */

import { DATA } from "./data.js";
import { list, RummyError } from "./input.js";
import { MOVES } from "./notation.js";
import { PRESETS, valueOf } from "./rules.js";
import { State } from "./state.js";

export function recordOf(game, names) {
  const { rules, players, seed, actions } = game;
  if (actions.length > DATA.record.max_moves)
    throw new RummyError(`this game is too long for a record: ${DATA.record.max_moves} moves`);
  const lines = [
    `format: ${DATA.record.format}`,
    `rules: ${inWords(rules)}`,
    // As a JSON list, with lines that go by seat, no name can be misread.
    `players: ${JSON.stringify(checkedNames(names, players))}`,
    `seed: ${seed}`,
  ];
  const state = State.dealt(rules, players, BigInt(seed));
  let turn = [];
  const endTurn = (seat) => lines.push(`seat ${seat}: ${turn.splice(0).join("; ")}`);

  lines.push(...dealOf(state));
  for (const action of actions) {
    const { toMove, isOffered } = state.status();
    const { name, place } = MOVES[action];
    const drawn = { stock: state.stock()[0], discard: state.pile().at(-1) }[place];
    turn.push(isOffered && place === "stock" ? "pass" : [name, drawn].join(" ").trim());
    const { brought, ended } = state.play(action);
    const now = state.status();
    if (ended || now.toMove !== toMove) endTurn(toMove);
    if (ended && now.toMove !== null) lines.push(...dealOf(state));
    if (brought === "restocked" && !now.stockIsKnown)
      lines.push(`reshuffle: ${state.stock().join(" ")}`);
  }
  const { toMove } = state.status();
  if (game.isOver && toMove !== null) turn.push("forfeit");
  if (turn.length) endTurn(toMove);
  else if (!game.history.length) lines.push(`first: seat ${toMove}`);
  return `${lines.join("\n")}\n`;
}

function dealOf(state) {
  return [
    `\nround ${state.status().round}`,
    ...state.hands().map((hand, seat) => `seat ${seat} holds: ${hand.join(" ")}`),
    `upcard: ${state.pile()[0]}`,
    `stock: ${state.stock().join(" ")}`,
  ];
}

/** The nearest preset, and where the rules differ from it. */
function inWords(rules) {
  const spellings = Object.entries(PRESETS).map(([preset, own]) => {
    const differing = Object.keys(DATA.rules).filter((n) => valueOf(rules, n) !== valueOf(own, n));
    return [preset, ...differing.map((name) => `${name} = ${valueOf(rules, name)}`)];
  });
  return spellings.sort((a, b) => a.length - b.length)[0].join(", ");
}

function checkedNames(names, players) {
  names ??= Array.from({ length: players }, (_, seat) => `Player ${seat + 1}`);
  const { longest_name: longest } = DATA.record;
  const fits = (name) =>
    typeof name === "string" &&
    name.trim() &&
    !/[\p{Cc}\p{Cs}]/u.test(name) &&
    [...name].length <= longest;
  if (list("names", names, players).filter(fits).length === players) return names;
  throw new RummyError(
    `names must hold a name of 1 to ${longest} printable characters for each of ${players} seats`,
  );
}
