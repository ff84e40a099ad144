/** What the person may ask of a table: the server's requests, less those that concern friends. */

import { MOVES, RummyError } from "../rummy/index.js";
import { bestLayDown } from "./auto-meld.js";
import { loadAdviser, newGame } from "./setup.js";

const ANY_TIME = {
  settings: (room, changes) => room.changeSettings(changes),
  pause(room, { paused }) {
    room.paused = paused;
    room.refresh();
  },
};

/** These hold only for the table as their sender saw it. */
const VERSIONED = {
  move: (room, { move }) => play(room, (table) => table.play(move)),
  undo: (room) => play(room, (table) => table.undo()),
  auto_meld: (room) => play(room, () => autoMeld(room)),
  hint,
  ready: nextRound,
  next_round: nextRound,
  deal: (room) => room.deal(newGame()),
};

/** Resolves to the answer, unless that is the change to the table. */
export async function handle(room, { type, version, ...fields }) {
  try {
    if (type in ANY_TIME) return ANY_TIME[type](room, fields);
    if (!(type in VERSIONED)) throw new RummyError("that needs a table with a server");
    if (version !== room.version)
      throw new RummyError("the table has changed since that was sent, so it was not played");
    return await VERSIONED[type](room, fields);
  } catch (error) {
    if (!(error instanceof RummyError)) throw error;
    return { type: "refused", reason: error.message };
  }
}

function checkTurn({ table, isAwaited }) {
  table.checkTurn();
  if (!isAwaited) throw new RummyError("it is not your turn");
}

function play(room, change) {
  checkTurn(room);
  change(room.table);
  room.advance();
}

function autoMeld({ table, rules }) {
  if (rules.knocking) throw new RummyError("in Gin your melds stay in your hand until you knock");
  if (table.game.phase === "draw")
    throw new RummyError("draw a card first, from the stock or the discard pile");
  const actions = bestLayDown(table.game);
  if (actions.length === 0)
    throw new RummyError("nothing in your hand can be melded or laid off now");
  for (const action of actions) table.play(action);
}

async function hint(room) {
  if (!room.settings.hints) throw new RummyError("hints are off at this table");
  checkTurn(room);
  const { version } = room;
  const adviser = await loadAdviser(room.saved);
  if (room.version !== version)
    throw new RummyError("the table has changed since that hint was asked for");
  const move = adviser.choose(room.table.view);
  // A pass is no action, and a knock is picked out by its discard.
  const cards = MOVES.find(({ name }) => name === move)?.cards ?? move.split(" ").slice(1);
  return { type: "hint", move, cards, reason: null, aim: null, lit: [] };
}

function nextRound(room) {
  room.table.nextRound();
  room.advance();
}
