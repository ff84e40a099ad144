/** A game as the text of a record, which Python reads. */

import { DATA } from "./data.js";
import { list, RummyError } from "./input.js";
import { MOVES } from "./notation.js";
import { PRESETS, valueOf } from "./rules.js";
import { State } from "./state.js";

export function recordOf(game, names, playedBy) {
  const { rules, players, seed, actions } = game;
  if (actions.length > DATA.record.max_moves)
    throw new RummyError(`this game is too long for a record: ${DATA.record.max_moves} moves`);
  const substitutes = checkedSubstitutes(playedBy, actions.length);
  const lines = [
    `format: ${substitutes.some(Boolean) ? DATA.record.format : 1}`,
    `rules: ${inWords(rules)}`,
    // As a JSON list, with lines that go by seat, no name can be misread.
    `players: ${JSON.stringify(checkedNames(names, players))}`,
    `seed: ${seed}`,
  ];
  const state = State.dealt(rules, players, BigInt(seed));
  let turn = [];
  const endTurn = (seat, by) => lines.push(`${labelOf(seat, by)}: ${turn.splice(0).join("; ")}`);

  lines.push(...dealOf(state));
  for (const [step, action] of actions.entries()) {
    const { toMove, isOffered } = state.status();
    const { name, place } = MOVES[action];
    const drawn = { stock: state.stock()[0], discard: state.pile().at(-1) }[place];
    turn.push(isOffered && place === "stock" ? "pass" : [name, drawn].join(" ").trim());
    const { brought, ended } = state.play(action);
    const now = state.status();
    const [by = null, next = null] = substitutes.slice(step, step + 2);
    if (ended || now.toMove !== toMove || next !== by) endTurn(toMove, by);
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

function labelOf(seat, substitute) {
  if (!substitute) return `seat ${seat}`;
  // These would be read as a remark, as the label's end, and as a space to drop.
  const escaped = (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(substitute).replace(/[#:]|(?<= ) /g, escaped)} for seat ${seat}`;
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

const NAME = `a name of 1 to ${DATA.record.longest_name} printable characters`;

const isName = (name) =>
  typeof name === "string" &&
  name.trim() &&
  !/[\p{Cc}\p{Cs}]/u.test(name) &&
  [...name].length <= DATA.record.longest_name;

function checkedNames(names, players) {
  names ??= Array.from({ length: players }, (_, seat) => `Player ${seat + 1}`);
  if (list("names", names, players).filter(isName).length === players) return names;
  throw new RummyError(`names must hold ${NAME} for each of ${players} seats`);
}

function checkedSubstitutes(playedBy, count) {
  playedBy ??= Array(count).fill(null);
  const fits = (name) => name === null || isName(name);
  if (list("playedBy", playedBy, count).filter(fits).length === count) return playedBy;
  throw new RummyError(`playedBy must hold null or ${NAME} for each of ${count} actions`);
}
